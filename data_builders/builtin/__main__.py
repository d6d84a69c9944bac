"""Refresh the files that are committed beside the built-in puns, or draw a part of the set. For maintainers."""

from __future__ import annotations

import argparse
import json
import tarfile
from pathlib import Path

from punsuite.data_builders.builtin.checksums import HEADER, checksum_line
from punsuite.data_builders.builtin.specs import CHECKSUMS
from punsuite.data_builders.builtin.stored_pictures import Pictures
from punsuite.data_builders.scenes.render import for_each_pun
from punsuite.data_builders.scenes.vocabulary import ASSETS, shipped_icons
from punsuite.errors import InputError, PunsuiteError
from punsuite.storage import write_atomic


def checksum_lines(kind: str) -> list[str]:
    pictures = Pictures(kind)
    return for_each_pun(lambda pun: checksum_line(f"{kind}/{pun.id}", pictures.draw(pun)), pictures.puns())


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
    commands.add_parser("checksums", help="redraw every picture and rewrite checksums.txt")
    icons = commands.add_parser("icons", help="copy the icons that icons.txt lists out of Iconify's packages")
    icons.add_argument("archives", nargs="+", type=Path, help="what `npm pack @iconify-json/NAME` writes")
    draw = commands.add_parser("draw", help="draw some pictures into the cache, as a build's worker process does")
    draw.add_argument("kind", choices=("original", "examples", "twins", "fresh"))
    draw.add_argument("ids", nargs="+")
    draw.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    try:
        if args.command == "checksums":
            lines = [line for kind in ("original", "examples", "twins") for line in checksum_lines(kind)]
            write_atomic(CHECKSUMS, HEADER + "".join(lines))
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
