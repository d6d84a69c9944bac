"""Time reply parsing, and compare its answers with those that two studies read from real replies.

python benchmarks/parse_replies.py [--data FOLDER]

FOLDER holds rebus/data.csv, rebus/replies/ and columbus/replies/.
"""

from __future__ import annotations

import argparse
import csv
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from punsuite.limits import MAX_REPLY_CHARS
from punsuite.normalise import answer_key, same_answer, words
from punsuite.parsing import parse_reply

SENTENCES = ["The picture shows a bee.", "A leaf is to its right.", 'Read aloud, "bee leaf" sounds like "belief".']
USUAL = {
    "answer only": "Belief.",
    "steps and a label": "\n".join(f"{n}. {text}" for n, text in enumerate(SENTENCES, 1)) + "\n**Answer:** belief",
    "JSON": json.dumps({"steps": [{"type": "recognition", "text": text} for text in SENTENCES], "answer": "belief"}),
    "long prose": " ".join(SENTENCES * 10) + ' So the answer is "belief".',
}
# Each is repeated to the wanted length.
ABSURD = {
    "open braces": "{",
    "spaced braces": "{ ",
    "brace groups": "{{a}} ",
    "open brackets": "[",
    "nested objects": '{"a":',
    "broken objects": '{"a": x y}\n',
    "announced objects": 'the answer is {"a": 1 ',
    "one word": "pun ",
    "one letter": "a",
    "digits": "1",
    "quotes": '"',
    "quoted words": '"a" or ',
    "apostrophes": " 'a",
    "asterisks": "*",
    "backslashes": "\\",
    "spaces": " " * 999 + "a",
    "full stops": "a. ",
    "lines": "a\n",
    "tags": "<answer>",
    "thinking tags": "<think></think>",
    "boxes": "\\boxed{",
    "labels": "Answer: ",
    "label lines": "Answer: x\n",
    "cues": "the answer is ",
    "long sentences of cues": "the answer to it is " * 90 + ". ",
    "Spanish cues": "la respuesta de la imagen es " * 60 + ". ",
    "Chinese cues": "所以答案是“福”，" * 100 + "。",
    "Persian cues": "پاسخ این است که " * 100 + ". ",
    "thinking marks": "<|channel|>analysis<reasoning>assistantfinal",
    "turns": "USER: a ASSISTANT: ",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def speed() -> None:
    print(f"{'reply':24}{'characters':>12}{'replies/s':>12}")
    for name, text in USUAL.items():
        taken = seconds(lambda text=text: [parse_reply(text) for _ in range(300)])
        print(f"{name:24}{len(text):12,}{300 / taken:12,.0f}")


def growth(size: int) -> None:
    print(f"\n{'repeated':24}{size // 10:>12,}{size:>12,}{'ratio':>8}")
    for name, unit in ABSURD.items():
        small, large = (
            seconds(lambda n=n, unit=unit: parse_reply(unit * (n // len(unit)))) for n in (size // 10, size)
        )
        print(f"{name:24}{small:11.3f}s{large:11.3f}s{large / small:8.1f}", flush=True)


def records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))


def rebus_counts(data: Path) -> dict[str, Counter[str]]:
    """For each model: `right` of `puzzles`, `agreed` of `comparable`, and `invented` of `unanswered`."""
    puzzles = {Path(row["Filename"]).stem: row for row in records(data / "rebus" / "data.csv")}
    counts = {}
    for path in sorted((data / "rebus" / "replies").iterdir()):
        count = counts[path.stem] = Counter(puzzles=len(puzzles))
        for row in {row["id"]: row for row in records(path)}.values():
            ours, theirs = parse_reply(row["response"]).answer or "", row.get("authors_answer", "")
            count["right"] += any(same_answer(ours, puzzles[row["id"]][key]) for key in ("Solution", "Also accept"))
            if theirs is None:
                count.update(unanswered=1, invented=int(bool(ours)))
            elif theirs and answer_key(theirs) in "".join(words(row["response"])):
                count.update(comparable=1, agreed=int(same_answer(ours, theirs)))
    return counts


def columbus_differences(data: Path) -> tuple[Sequence[str | None], int]:
    """Our letter for each reply where our verdict is not the authors', and the number of replies."""
    rows = records(data / "columbus" / "replies" / "gpt-4o.jsonl")
    ours = [parse_reply(row["response"], expect="choice", options=list(row["options"].values())).answer for row in rows]
    pairs = zip(ours, rows, strict=True)
    return [one for one, row in pairs if (one == row["correct"]) != (row["authors_label"] == "correct")], len(rows)


def natural_replies(path: Path) -> dict[str, tuple[int, int]]:
    """For each language, how many replies get their labelled status and verdict, and how many there are."""
    results: dict[str, list[bool]] = {}
    for row in records(path):
        parsed = parse_reply(row["response"], prompt="Solve this rebus.", language=row["language"])
        right = same_answer(parsed.answer or "", row["gold"], row["language"])
        results.setdefault(row["language"], []).append((parsed.status, right) == (row["status"], row["right"]))
    return {language: (sum(found), len(found)) for language, found in results.items()}


def agreement(data: Path) -> None:
    counts = rebus_counts(data)
    counts["all models"] = sum((count for name, count in counts.items() if name != "human"), Counter())
    print(f"\n{'REBUS':16}{'accuracy':>10}{'agreed':>14}{'invented':>12}")
    for name, count in counts.items():
        agreed, invented = f"{count['agreed']}/{count['comparable']}", f"{count['invented']}/{count['unanswered']}"
        print(f"{name:16}{count['right'] / count['puzzles']:10.1%}{agreed:>14}{invented:>12}")
    differences, total = columbus_differences(data)
    print(f"COLUMBUS: {total - len(differences)}/{total} verdicts agree")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="also compare with real replies in this folder")
    parser.add_argument("--size", type=int, default=MAX_REPLY_CHARS, help="characters in the larger absurd reply")
    args = parser.parse_args()
    speed()
    growth(args.size)
    for name in ("languages-natural.jsonl", "languages-held-out.jsonl"):
        for language, counts in natural_replies(Path(__file__).parents[1] / "tests/cases" / name).items():
            print("{}, {}: {} of {} replies are read as labelled".format(name, language, *counts))
    if args.data:
        agreement(args.data)
