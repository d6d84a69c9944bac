"""RebusBench: rebuses whose answers are in a workbook."""

from __future__ import annotations

from punsuite.data_builders.importers.benchmark import (
    NO_LICENCE,
    Benchmark,
    Reading,
    answers_from,
    number_of,
    table_rows,
    text_of,
)
from punsuite.records import Puzzle

_WORKBOOK = "Rebus Puzzle.xlsx"


def _read(reading: Reading) -> None:
    for place, row in table_rows(reading.root, _WORKBOOK, ("Number", "Ans")):
        with reading.record(place):
            number = number_of(row, "Number")
            answers, extra = answers_from(text_of(row, "Ans"))
            reading.add(Puzzle(number, answers, reading.image(f"puzzle_{number}.png"), extra=extra))


BENCHMARK = Benchmark(
    name="rebusbench",
    title="RebusBench",
    credit="RebusBench, Kasaei et al., ICLR 2026 workshop",
    licence=NO_LICENCE,
    repository="amirkasaei/rebusbench",
    commit="d484fda428f497524dfce551187234c015056a69",
    labels=(_WORKBOOK,),
    images="data",
    digest="c439e1f938edf0f860505c1b4f60d4cf67829ffe03e6f2af983b5cc805156820",
    count=1164,
    read=_read,
)
