"""Time ROSCOE's sentence scores on several runs against scoring chain by chain, and check that both agree.

    python benchmarks/roscoe_speed.py [RUN_FOLDER...]

With no folders, it makes up four models' replies to built-in puns. No made-up sentence occurs twice, so the saving
comes only from batching and from the captions and references that the runs share.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from punsuite.data_builders.sources import open_set
from punsuite.metrics.roscoe import DEFAULT_MODELS, Chain, Roscoe
from punsuite.metrics.roscoe.alignment import Embedded, sentence_scores
from punsuite.metrics.roscoe.models import SentenceEncoder, sentence_encoder
from punsuite.parsing import parse_reply, split_steps
from punsuite.records import Puzzle
from punsuite.run_folder import SUMMARY, read_samples, read_summary


def chain_of(puzzle: Puzzle, steps: tuple[str, ...]) -> Chain:
    return Chain(steps, split_steps(puzzle.caption or ""), [split_steps(text) for text in puzzle.references])


def saved_runs(paths: list[Path]) -> Iterator[list[Chain]]:
    for folder in sorted(summary.parent for path in paths for summary in path.rglob(SUMMARY)):
        puzzles = {puzzle.id: puzzle for puzzle in open_set(read_summary(folder).data["source"], images=False).puzzles}
        replies = {sample.id: parse_reply(sample.response, prompt=sample.prompt) for sample in read_samples(folder)}
        yield [chain_of(puzzles[key], reply.steps) for key, reply in replies.items() if key in puzzles and reply.steps]


def made_up_runs(subjects: int) -> Iterator[list[Chain]]:
    groups = list(open_set(None, images=False).by_subject().values())[:subjects]
    serial = count()
    for _ in range(4):
        yield [
            chain_of(puzzle, tuple(f"{next(serial)} {hop.reasoning}" for hop in puzzle.hops))
            for group in groups
            for puzzle in group
        ]


def chain_by_chain(encoder: SentenceEncoder, chain: Chain) -> dict[str, float]:
    """As the reference implementation works: each chain embeds its own steps, source and references."""

    def embedded(part: tuple[str, ...]) -> Embedded:
        steps = encoder.model.encode(list(part), normalize_embeddings=True)
        return Embedded(steps, encoder.model.encode(". ".join(part), normalize_embeddings=True))

    source = embedded(chain.source) if chain.source else None
    return sentence_scores(embedded(chain.steps), source, [embedded(each) for each in chain.references if each])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="*", type=Path, help="folders that hold runs of tasks with explanations")
    parser.add_argument("--model", default=DEFAULT_MODELS["sentence"])
    parser.add_argument("--puzzles", type=int, default=10, help="how many puzzles the made-up runs cover")
    args = parser.parse_args()
    runs = list(saved_runs(args.runs) if args.runs else made_up_runs(args.puzzles))
    if not any(runs):
        parser.error("found no run with explanations")
    encoder, roscoe = sentence_encoder(args.model, None), Roscoe(models={"sentence": args.model})
    encoder.model.encode(["The first call is slow."] * 8)

    # Taking turns spreads any change in the machine's load over both.
    ours = baseline = gap = 0.0
    for chains in runs:
        start = time.perf_counter()
        found = roscoe.score(chains)
        middle = time.perf_counter()
        expected = [chain_by_chain(encoder, chain) for chain in chains]
        ours, baseline = ours + middle - start, baseline + time.perf_counter() - middle
        gap = max([gap, *(abs(a[name] - b[name]) for a, b in zip(found, expected, strict=True) for name in b)])
    print(f"{sum(map(len, runs))} chains in {len(runs)} {'saved' if args.runs else 'made-up'} runs, {args.model}")
    print(f"chain by chain {baseline:.1f} s, punsuite {ours:.1f} s: {baseline / ours:.1f} times as fast")
    print(f"largest difference in a score: {gap:.1e}")


if __name__ == "__main__":
    main()
