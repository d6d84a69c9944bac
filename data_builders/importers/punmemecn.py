"""PunMemeCN: Chinese pun memes, each with two look-alikes that hold no pun."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from punsuite.data_builders.importers.benchmark import (
    NO_LICENCE,
    Benchmark,
    Reading,
    RecordError,
    json_records,
    text_of,
)
from punsuite.files.json_rows import KEY
from punsuite.files.rows import as_text
from punsuite.normalise import same_answer
from punsuite.records import Answer, Puzzle

_FOLDER = "data/pun_meme/cn"
_LABELS = f"{_FOLDER}/_Meta.json"
# "This meme holds a pun. What is its text really saying?"
_QUESTION = "这张表情包里有一个双关。它的文字真正想说的是什么？"


def _read(reading: Reading) -> None:
    records = json_records(reading.root, _LABELS, (KEY, "meme_type"))
    # The source lists all the puns first. By name, any --limit has both kinds.
    for place, record in sorted(records, key=lambda each: as_text(each[1].get(KEY))):
        with reading.record(place):
            name = text_of(record, KEY)
            reading.add(_puzzle(Path(name).stem, reading.image(name), record))


def _puzzle(name: str, image: Path, record: Mapping[str, Any]) -> Puzzle:
    kind, shown = text_of(record, "meme_type"), as_text(record.get("caption_1"))
    if kind not in ("pun", "non-pun"):
        raise RecordError(f"'meme_type' should be pun or non-pun, not {kind!r}")
    explanation = (text_of(record, "meme_explanation"),)
    sentiment = as_text(record.get("meme_sentiment"))
    extra: dict[str, Any] = {"language": "zh", "shown_text": shown, "sentiment": sentiment}
    if kind == "non-pun":
        look_alike = name.partition(".")[2].replace("_", " ")
        return Puzzle(name, (), image, references=explanation, extra={**extra, "is_pun": False, "kind": look_alike})
    # Where the same words have two meanings, copying them out would pass for solving the pun.
    meant = text_of(record, "caption_2")
    answers = () if same_answer(meant, shown) else (Answer(meant),)
    extra |= {"is_pun": True, "kind": "pun, other words" if answers else "pun, same words"}
    return Puzzle(name, answers, image, _QUESTION, references=explanation, extra=extra)


BENCHMARK = Benchmark(
    name="punmemecn",
    title="PunMemeCN",
    credit="PunMemeCN, Xu et al., EMNLP 2025",
    licence=NO_LICENCE,
    repository="Zhijun-Xu/PunMemeCN",
    commit="b7deb6c9f84309b696664d2810fb95af6ffb4d81",
    labels=(_LABELS,),
    images=_FOLDER,
    digest="1d88040487cf2d4c4dad08ed04d451f7f05444c5242bed83184a931e414d3859",
    count=1959,
    read=_read,
)
