"""Refresh the files that are committed beside the built-in puns, or draw a part of the set. For maintainers."""

from __future__ import annotations

import argparse
import json
import re
import tarfile
from pathlib import Path

from punsuite.data_builders.builtin.checksums import HEADER, checksum_line
from punsuite.data_builders.builtin.specs import HERE, OTHER_LANGUAGES, checksum_file
from punsuite.data_builders.builtin.stored_pictures import Pictures
from punsuite.data_builders.scenes.phrasebook import phrasebook
from punsuite.data_builders.scenes.render import for_each_pun
from punsuite.data_builders.scenes.vocabulary import ASSETS, shipped_icons
from punsuite.errors import InputError, PunsuiteError
from punsuite.languages import ENGLISH
from punsuite.storage import write_atomic


def checksum_lines(kind: str) -> list[str]:
    pictures = Pictures(kind)
    return for_each_pun(lambda pun: checksum_line(f"{kind}/{pun.id}", pictures.draw(pun)), pictures.puns())


def write_checksums(language: str) -> None:
    kinds = ("original", "examples", "twins") if language == ENGLISH else (language,)
    write_atomic(checksum_file(kinds[0]), HEADER + "".join(line for kind in kinds for line in checksum_lines(kind)))


def write_font_subset(collection: Path) -> None:
    """Keep the characters of the Chinese scenes and answers. Latin letters stay out, and so are drawn in DejaVu."""
    from fontTools import subset
    from fontTools.ttLib import TTCollection, TTLibError

    try:
        faces = TTCollection(collection, lazy=True).fonts
    except TTLibError:
        faces = []
    font = next((face for face in faces if face["name"].getDebugName(1) == "Noto Sans CJK SC"), None)
    if font is None:
        raise InputError(f"{collection}: not a collection with Noto Sans CJK SC; give NotoSansCJK-Bold.ttc")
    subsetter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"], hinting=False))
    subsetter.populate(text="".join(re.findall("[\u3400-\u9fff]", (HERE / "puns-zh.txt").read_text("utf-8"))))
    subsetter.subset(font)
    font.recalcTimestamp = False
    font.save(ASSETS / phrasebook("zh").font)


def icon_subset(archive: Path) -> tuple[str, dict[str, str]]:
    """The name of an Iconify package's set, and the bodies of those of its icons that icons.txt lists."""
    with tarfile.open(archive) as package:
        file = package.extractfile("package/icons.json")
        if file is None:
            raise InputError(f"{archive}: not an Iconify package")
        content = json.load(file)
    wanted = {str(x.source) for x in shipped_icons().values() if content["prefix"] == "noto" or not x.only_noto}
    if absent := sorted(wanted - set(content["icons"])):
        raise InputError(f"{archive} lacks {', '.join(absent)}")
    return content["prefix"], {name: content["icons"][name]["body"] for name in sorted(wanted)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m punsuite.data_builders.builtin", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    checksums = commands.add_parser("checksums", help="redraw the pictures and rewrite their checksums")
    checksums.add_argument("--language", choices=(ENGLISH, *OTHER_LANGUAGES), help="only this set (default: all)")
    font = commands.add_parser("font", help="cut the Chinese font down to the characters of puns-zh.txt")
    font.add_argument("collection", type=Path, help="NotoSansCJK-Bold.ttc, as in Debian's fonts-noto-cjk")
    icons = commands.add_parser("icons", help="copy the icons that icons.txt lists out of Iconify's packages")
    icons.add_argument("archives", nargs="+", type=Path, help="what `npm pack @iconify-json/NAME` writes")
    draw = commands.add_parser("draw", help="draw some pictures into the cache, as a build's worker process does")
    draw.add_argument("kind", choices=("original", "examples", "twins", "fresh", *OTHER_LANGUAGES))
    draw.add_argument("ids", nargs="+")
    draw.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    try:
        if args.command == "checksums":
            for language in [args.language] if args.language else [ENGLISH, *OTHER_LANGUAGES]:
                write_checksums(language)
        elif args.command == "font":
            write_font_subset(args.collection)
        elif args.command == "draw":
            pictures = Pictures(args.kind, args.seed)
            for_each_pun(pictures.store, [pun for pun in pictures.puns() if pun.id in args.ids])
        else:
            for name, bodies in map(icon_subset, args.archives):
                write_atomic(ASSETS / f"{name}.json", json.dumps(bodies, indent=0) + "\n")
    except (PunsuiteError, OSError, tarfile.TarError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
