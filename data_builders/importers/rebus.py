"""REBUS: picture rebuses with a theme and a difficulty."""

from __future__ import annotations

from pathlib import Path

from punsuite.data_builders.importers.benchmark import NO_LICENCE, Benchmark, Reading, table_rows, text_of
from punsuite.records import Answer, Puzzle

_TABLE = "data.csv"
_TRAITS = {"exact_spelling": "Exact spelling?", "specific_reference": "Specific reference", "reading": "Reading?"}
_OPTIONAL = ("Also accept", "Difficulty", "Attribution", "Author", *_TRAITS.values())


def _read(reading: Reading) -> None:
    for place, row in table_rows(reading.root, _TABLE, ("Filename", "Solution", "Theme"), _OPTIONAL):
        with reading.record(place):
            name = text_of(row, "Filename")
            also = row["Also accept"]
            answer = Answer(text_of(row, "Solution"), (also,) if also else ())
            attribution = row["Attribution"]
            extra = {
                "theme": text_of(row, "Theme"),
                **{field: row[column].lower() for field, column in _TRAITS.items()},
                "author": row["Author"],
                "attribution": "" if attribution == "None" else attribution,
            }
            difficulty = row["Difficulty"].lower() or None
            reading.add(Puzzle(Path(name).stem, (answer,), reading.image(name), difficulty=difficulty, extra=extra))


BENCHMARK = Benchmark(
    name="rebus",
    title="REBUS",
    credit="REBUS, Gritsevskiy et al., 2024",
    licence=NO_LICENCE,
    repository="cvndsh/rebus",
    commit="b8f0e5447f3172213126f200733a136f26e8238c",
    labels=(_TABLE,),
    images="images",
    digest="0c3579a2245567fb8658ada406800fc3a7eed176b82818991f076a51062e3c25",
    count=333,
    read=_read,
)
