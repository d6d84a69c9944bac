"""Convert a published benchmark to DIR/puzzles.jsonl, with its images and a CREDIT.md.

    punsuite data import rebus --output_path data/rebus              # downloads the pinned commit
    punsuite data import rebus ~/rebus.zip --output_path data/rebus  # a clone or an archive

The benchmark's own task needs no import. Import it to read it, or to run other prompt styles on it.
Exits with 1 if a record could not be used; each is named.
"""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from punsuite.data_builders.importers import BENCHMARKS, read_benchmark
from punsuite.data_builders.importers.saving import CREDIT, image_faults, save
from punsuite.errors import InputError
from punsuite.files.rows import listed

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=list(BENCHMARKS), metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a clone, or a zip or tar archive of one (default: $PUNSUITE_<NAME>, the cache, or a download)",
    )
    parser.add_argument("--output_path", type=Path, required=True, metavar="DIR", help="the folder to write")
    parser.add_argument(
        "--allow_missing_images",
        action="store_true",
        help="keep the records whose image is missing: saved replies can be scored on all of them, "
        "and `--subset with_images` runs a model on the others",
    )


def run(args: argparse.Namespace) -> int:
    reading = read_benchmark(args.name, args.source)
    benchmark, count = reading.benchmark, len(reading.puzzles)
    for problem in reading.problems:
        log.warning("left out %s", problem)
    faults = image_faults(reading)
    if faults and not args.allow_missing_images:
        raise InputError(
            f"{len(faults)} of the {count} records in {reading.root} have no usable image:"
            f"{listed(list(faults.values()))}\n"
            f"Give a complete clone of {benchmark.url}, or keep these records with --allow_missing_images."
        )
    path = save(reading, args.output_path.expanduser(), faults)
    if faults:
        log.warning(
            "%d records have no usable image; %s lists them. To run a model on the others, add --subset with_images",
            *(len(faults), path.with_name(CREDIT)),
        )
    print(f"Wrote {count} records, {count - len(faults)} with images, to {path}")
    print(f"Credit: {benchmark.credit}. Licence: {benchmark.licence}.")
    return 1 if reading.problems else 0
