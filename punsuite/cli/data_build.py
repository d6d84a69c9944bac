"""Draw puns from a spec file, with their hops, captions and explanations.

    punsuite data build my-puns.txt --output_path my-set
    punsuite data build mis-juegos.txt --language es --output_path my-set
    punsuite data build                  # draw the built-in set into the cache now, not on first use

A spec file has one pun a line (see docs/writing-puns.md):

    man overboard | over(MAN, BOARD)
    belief | ~ bee + leaf
"""

from __future__ import annotations

import argparse
from pathlib import Path

from punsuite.errors import InputError
from punsuite.languages import ENGLISH, language_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("specs", nargs="?", type=Path, metavar="SPECS", help="a spec file (default: the built-in puns)")
    parser.add_argument("--output_path", type=Path, metavar="DIR", help="where to write puzzles.jsonl and images/")
    parser.add_argument(
        "--font", type=Path, action="append", default=[], metavar="FILE", help="a font to try before DejaVu; repeatable"
    )
    parser.add_argument("--icons", type=Path, metavar="DIR", help="a folder of your own NAME.svg or NAME.png icons")
    parser.add_argument(
        "--language",
        type=language_code,
        default=ENGLISH,
        metavar="CODE",
        help="of the puns and their labels: en (default), es, fr or zh",
    )
    parser.add_argument("--list_icons", action="store_true", help="print the names of the shipped icons")


def run(args: argparse.Namespace) -> int:
    if args.list_icons:
        from punsuite.data_builders.scenes.phrasebook import phrasebook
        from punsuite.data_builders.scenes.vocabulary import shipped_icons

        translated = [f"{name}: {names}" for name, names in phrasebook(args.language).icons.items()]
        print("\n".join(sorted(translated or shipped_icons())))
        return 0
    if args.specs is None:
        return _build_builtin(args)
    if args.output_path is None:
        raise InputError(f"say where to write the puns of {args.specs}, with --output_path DIR")
    from punsuite.data_builders.scenes.building import build_set

    count = build_set(args.specs, args.output_path, fonts=args.font, icons=args.icons, language=args.language)
    print(f"Wrote {count} pun{'s' * (count != 1)} to {args.output_path / 'puzzles.jsonl'}")
    return 0


def _build_builtin(args: argparse.Namespace) -> int:
    from punsuite.cli import data_export
    from punsuite.data_builders.builtin import builtin_set

    if args.font or args.icons:
        raise InputError("--font and --icons need a spec file: the built-in pictures are fixed")
    if args.language != ENGLISH:
        raise InputError("--language needs a spec file; `punsuite data export builtin_es` writes a built-in set")
    if args.output_path:
        return data_export.run(args)
    puzzles = builtin_set()
    print(f"{len(puzzles.by_subject())} puns are drawn in {Path(str(puzzles.puzzles[0].image)).parent}")
    return 0
