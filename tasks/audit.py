"""A grader against labelled replies, through the scoring path that a run takes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from punsuite.metrics.statistics import mean_interval
from punsuite.reply import Reply
from punsuite.results import OUTCOMES, Sample
from punsuite.tasks.audit_labels import Labelled
from punsuite.tasks.metric_functions import numbered_plan

FIGURES = {
    "hop_agreement": "hops with the labelled verdict",
    "hop_agreement_imperfect": "the same, in replies with a missing or contradicted hop",
    "hop_false_credit": "absent hops called present",
    "hop_misses": "present hops not called present",
    "contradictions_found": "contradicted hops called contradicted",
    "sound_replies_marked_down": "sound explanations that miss `correct + correct`",
    "invented_reasons_passed": "made-up reasons that get `correct + correct`",
    "pair_agreement": "single hops with the labelled verdict",
    "pair_false_credit": "absent single hops called present",
    "pair_misses": "present single hops not called present",
    "probe_agreement": "probe replies with the labelled verdict",
    "probe_false_credit": "wrong probe replies called right",
    "probe_misses": "right probe replies called wrong",
}


@dataclass
class Audit:
    """`confusion` counts (label, verdict) for each of `hop`, `pair` and `probe`. `grader` is its identity."""

    grader: Mapping[str, object] = field(default_factory=dict)
    unscored: int = 0
    confusion: dict[str, Counter[tuple[str, str]]] = field(default_factory=dict)
    disagreements: list[dict[str, str | None]] = field(default_factory=list)
    _events: dict[str, list[tuple[str, bool]]] = field(default_factory=dict)

    def figures(self) -> dict[str, dict[str, float]]:
        """Each rate that the labels support, with a 95% interval over puzzles."""
        found = {}
        for name in filter(self._events.__contains__, FIGURES):
            subjects, values = zip(*self._events[name], strict=True)
            interval = mean_interval([float(value) for value in values], subjects)
            bounds = {"value": interval.value, "low": interval.low, "high": interval.high}
            found[name] = {**bounds, "count": sum(values), "n": len(values)}
        return found

    def add(self, row: Labelled, sample: Sample) -> None:
        if sample.unscored or not sample.scored or (row.kind != "probe" and not sample.hops):
            self.unscored += 1
        elif row.kind == "probe":
            [(hop_id, label)] = row.labels.items()
            self._compare(row, hop_id, label, "right" if sample.scores["accuracy"] else "wrong", sample.answer)
        else:
            self._add_hops(row, sample)

    def _add_hops(self, row: Labelled, sample: Sample) -> None:
        is_imperfect = bool({"missing", "contradicted"} & set(row.labels.values()))
        for hop in sample.hops or ():
            label, verdict = row.labels.get(str(hop["hop_id"]), "unclear"), hop["verdict"]
            if label == "unclear":
                continue
            if row.kind == "pair" and verdict != "present":
                verdict = "absent"
            self._compare(row, str(hop["hop_id"]), label, verdict, hop["evidence"])
            if is_imperfect:
                self._count("hop_agreement_imperfect", row, label == verdict)
            if label == "contradicted":
                self._count("contradictions_found", row, label == verdict)
        passed = sample.outcome == OUTCOMES[0]
        is_sound = [*row.labels.values()] == ["present"] * len(row.puzzle.hops) and not row.invented
        if row.kind == "hop" and is_sound:
            self._count("sound_replies_marked_down", row, not passed)
        if row.kind == "hop" and not row.labels:
            self._count("invented_reasons_passed", row, passed)

    def _compare(self, row: Labelled, hop_id: str, label: str, verdict: str, evidence: str | None) -> None:
        self.confusion.setdefault(row.kind, Counter())[label, verdict] += 1
        self._count(f"{row.kind}_agreement", row, label == verdict)
        if label in ("present", "right"):
            self._count(f"{row.kind}_misses", row, label != verdict)
        else:
            self._count(f"{row.kind}_false_credit", row, verdict in ("present", "right"))
        if label != verdict:
            verdicts = {"label": label, "verdict": verdict, "evidence": evidence}
            self.disagreements.append({"place": row.place, "hop_id": hop_id, **verdicts, "response": row.response})

    def _count(self, figure: str, row: Labelled, happened: bool) -> None:
        self._events.setdefault(figure, []).append((row.puzzle.subject, happened))


def audit(rows: Sequence[Labelled], settings: Mapping[str, str]) -> Audit:
    """Grade `rows` (from `read_labels`) with the grader that `settings`, as in `--metric_args`, choose."""
    result = Audit()
    for task, scorers in (("vpun_explain", ("answer", "hops")), ("vpun_perhop", ("probe",))):
        chosen = [row for row in rows if (row.kind == "probe") == (task == "vpun_perhop")]
        if not chosen:
            continue
        plan = numbered_plan(task, scorers, settings, [row.puzzle for row in chosen])
        ids = [f"{n}:h{next(iter(row.labels))}" if row.kind == "probe" else str(n) for n, row in enumerate(chosen)]
        items = {item.id: item for item in plan.items}
        replies = {item_id: Reply(row.response) for item_id, row in zip(ids, chosen, strict=True)}
        result.grader = result.grader or plan.scorers[scorers[-1]].identity()
        for row, sample in zip(chosen, plan.score(replies, [items[item_id] for item_id in ids]), strict=True):
            result.add(row, sample)
    return result
