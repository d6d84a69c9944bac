"""Where a model fails, from its runs on the same puzzles in different styles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.metrics.statistics import mean_interval
from punsuite.results import Sample

PROBES = "vpun_perhop"
TWINS = "vpun_twins"
# The pun's own verdict comes from the first of these that was run.
SOLVING = ("vpun_answer", "vpun_multihop", "vpun_stepwise", "vpun_explain")
COMBINING = "combining"
RATES = ("composition_gap", "lucky_rate", "guess_rate")


def diagnose(runs: Mapping[str, Sequence[Sample]]) -> dict[str, Any]:
    """Pair one model's samples, given by task. Each figure is `{value, low, high, n}`, or is under `absent` with why.

    - `composition_gap`: of the items whose probes were all right, the share where the pun was missed.
    - `lucky_rate`: of the items solved, the share with a wrong probe.
    - `guess_rate`: of the items solved, the share whose twin got the same answer. Tables call it `solved_by_guessing`.
    - `first_failing_hop`: of the items missed, the share by category of the first wrong probe, or `combining`.

    The probe that asks for the pun itself is left out, and so is a puzzle with an unscored or unasked probe. A draw
    is paired with the same draw of the other run, or with its first where it has no such draw.
    """
    task = next((name for name in SOLVING if name in runs), None)
    if task is None:
        return {"absent": dict.fromkeys(RATES, f"needs a run of {SOLVING[0]}")}
    answers = [sample for sample in runs[task] if "accuracy" in sample.scores]
    solved = [sample for sample in answers if sample.scores["accuracy"] == 1]
    probes, twins = _by_draw(runs.get(PROBES, ())), _by_draw(runs.get(TWINS, ()))
    paired = []
    guesses: dict[str, float] = {}
    for draw, drawn in _by_draw(answers).items():
        paired += _with_first_failures(drawn, probes.get(draw) or probes.get(1, []))
        partners = {twin.question_id: twin for twin in twins.get(draw) or twins.get(1, []) if twin.scores}
        guesses |= {each.id: twin.scores["guess_rate"] for each in drawn if (twin := partners.get(each.question_id))}
    observed = {
        "composition_gap": [(sample, 1 - sample.scores["accuracy"]) for sample, wrong in paired if wrong is None],
        "lucky_rate": [(sample, float(wrong is not None)) for sample, wrong in paired if sample.scores["accuracy"]],
        "guess_rate": [(sample, guesses[sample.id]) for sample in solved if sample.id in guesses],
    }
    missed = [(sample, wrong) for sample, wrong in paired if not sample.scores["accuracy"]]
    causes = [wrong.tags.get("hop_category", "unknown") if wrong else COMBINING for _, wrong in missed]
    return {
        "task": task,
        "n": len(answers),
        **{name: _figure(values) for name, values in observed.items() if values},
        "absent": {name: _why_absent(name, runs, bool(paired)) for name, values in observed.items() if not values},
        "first_failing_hop": {
            cause: _figure([(sample, float(each == cause)) for (sample, _), each in zip(missed, causes, strict=True)])
            for cause in sorted(set(causes))
        },
    }


def _by_draw(samples: Sequence[Sample]) -> dict[int, list[Sample]]:
    draws: dict[int, list[Sample]] = {}
    for sample in samples:
        draws.setdefault(sample.draw or 1, []).append(sample)
    return draws


def _with_first_failures(answers: Sequence[Sample], probes: Sequence[Sample]) -> list[tuple[Sample, Sample | None]]:
    chains = _chains(probes)
    cut = _cut_chains(chains)
    paired = []
    for sample in answers:
        name = sample.question_id if sample.question_id in chains else sample.subject
        steps = [probe for probe in chains.get(name, ()) if not _combines(probe)]
        if steps and name not in cut and all("accuracy" in probe.scores for probe in steps):
            paired.append((sample, next((probe for probe in steps if not probe.scores["accuracy"]), None)))
    return paired


def _chains(probes: Sequence[Sample]) -> dict[str, list[Sample]]:
    """Probes are stored in hop order. Their ids start with the subject, or with a wording that has its own hops."""
    chains: dict[str, list[Sample]] = {}
    for probe in probes:
        prefix = probe.subject if probe.id.startswith(f"{probe.subject}:h") else probe.id.rpartition(":h")[0]
        chains.setdefault(prefix, []).append(probe)
    return chains


def _combines(probe: Sample) -> bool:
    return probe.tags.get("hop_type") == "multihop"


def _cut_chains(chains: Mapping[str, Sequence[Sample]]) -> set[str]:
    """lmms-eval's `--offset` and `--limit` count probes, so they can cut into a run's first and last puzzle.

    A probe says how many hops its puzzle has. In older runs, a chain is whole if it starts with the first hop and
    reaches the one that combines. Where a set has no such hop, the last chain must be as long as some other.
    """
    lengths = {name: chain[0].details.get("hops_in_puzzle") for name, chain in chains.items()}
    if all(lengths.values()):
        return {name for name, chain in chains.items() if len(chain) != lengths[name]}
    names = list(chains)
    first, last = chains[names[0]], chains[names[-1]]
    after_first, before_last = ([chains[name] for name in part] for part in (names[1:], names[:-1]))
    opening_hops = {"0", "1", *(chain[0].tags.get("hop_id") for chain in after_first)}
    starts = first[0].tags.get("hop_id", "1") in opening_hops
    like_another = any(len(last) >= len(chain) and not any(map(_combines, chain)) for chain in before_last)
    ends = any(map(_combines, last)) or like_another
    return {name for name, is_whole in ((names[0], starts), (names[-1], ends)) if not is_whole}


def _why_absent(name: str, runs: Mapping[str, Sequence[Sample]], paired: bool) -> str:
    partner = TWINS if name == "guess_rate" else PROBES
    if partner not in runs:
        return f"needs a run of {partner}"
    if partner == TWINS:
        return "no puzzle with a twin was solved"
    if not paired:
        return "the runs share no scored puzzle"
    return "no puzzle had every probe right" if name == "composition_gap" else "no probed puzzle was solved"


def _figure(values: Sequence[tuple[Sample, float]]) -> dict[str, float]:
    interval = mean_interval([value for _, value in values], [sample.subject for sample, _ in values])
    return {"value": interval.value, "low": interval.low, "high": interval.high, "n": len(values)}
