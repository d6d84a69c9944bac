"""A sample as the case browser shows it: the item that was asked, and one model's reply."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.leaderboard.breakdowns import STEP_NAMES, STEP_TAGS
from punsuite.leaderboard.naming import lower_is_better
from punsuite.records import SKILLS
from punsuite.results import Sample, Summary
from punsuite.tasks.prompts import LETTERS
from punsuite.tasks.shown_options import options_of, spelled_out

MOST_CHARACTERS = 4000

_PERTURBED = "The model saw this picture after a change ({}). It is shown as it was before."


def item_record(sample: Sample, puzzle: int | None) -> dict[str, Any]:
    """`puzzle` is its number in the report's library."""
    options, perturbation = options_of(sample), sample.tags.get("perturbation")
    is_probe = "hop_id" in sample.tags
    record = {
        "id": sample.question_id,
        "subject": sample.subject,
        "gold": _gold(sample, options),
        "prompt": _shortened(sample.prompt),
        "tags": {tag: _tag_values(tag, value) for tag, value in sample.tags.items() if tag != "draw"},
        "puzzle": puzzle,
        "options": options or None,
        "right_option": LETTERS.index(sample.gold or "") if options else None,
        "hop": str(sample.tags["hop_id"]) if is_probe else None,
        # Without its set, the prompt is all that is left of a probe's question. A ladder's prompt has the hints.
        "question": _shortened(sample.prompt) if (is_probe and puzzle is None) or "stage" in sample.tags else None,
        "notice": _PERTURBED.format(perturbation) if perturbation not in (None, "original", "context") else None,
    }
    return {key: value for key, value in record.items() if value is not None}


def _gold(sample: Sample, options: Sequence[str]) -> str:
    if "is_pun" in sample.tags:
        return "Holds a pun" if sample.gold == "yes" else "Holds no pun"
    return spelled_out(sample.gold, options) or "No short answer"


def _tag_values(tag: str, value: object) -> list[str]:
    names: Mapping[str, str] = SKILLS if tag == "skill" else STEP_NAMES if tag in STEP_TAGS else {}
    return [names.get(each, each) for each in map(str, value if isinstance(value, list) else [value])]


def reply_record(sample: Sample, summary: Summary, pattern: str | None, shown: Sequence[str]) -> dict[str, Any]:
    """`shown` are the metrics whose scores and details go with it."""
    hops = [
        [
            str(hop.get("hop_id")),
            STEP_NAMES.get(step := str(hop.get("category") or hop.get("hop_type") or ""), step),
            hop.get("verdict") or ("present" if hop.get("present") else "missing"),
            _shortened(hop.get("evidence")),
        ]
        for hop in sample.hops or ()
    ]
    record = {
        "verdict": _verdict(sample, summary),
        "status": sample.status,
        "draw": sample.draw,
        "follow_up": _follow_up(sample),
        "answer": _shortened(spelled_out(sample.answer, options_of(sample))),
        "response": _shortened(sample.response),
        "reasoning": _shortened(sample.reasoning),
        "error": _shortened(sample.error),
        "outcome": sample.outcome,
        "pattern": pattern,
        "unscored": _shortened("; ".join(f"no {name}: {why}" for name, why in sample.unscored.items())),
        "hops": hops,
        "judge": _shortened("\n\n".join(f"{name}: {sample.details[name]}" for name in shown if name in sample.details)),
        "confidence": sample.details.get("confidence"),
        "scores": {name: round(sample.scores[name], 2) for name in shown if name in sample.scores},
    }
    return {key: value for key, value in record.items() if value or value == 0}


def _follow_up(sample: Sample) -> str | None:
    turn = sample.details.get("follow_up")
    return _shortened(turn.get("response")) if isinstance(turn, dict) else None


def own_prompt(sample: Sample, item: Mapping[str, Any]) -> dict[str, str]:
    """The field for a reply whose prompt is not the one that its item shows."""
    prompt = _shortened(sample.prompt)
    return {} if prompt == item.get("prompt") else {"prompt": prompt or "Not known."}


def _verdict(sample: Sample, summary: Summary) -> str:
    metric = "accuracy" if "accuracy" in sample.scores else summary.headline
    if not sample.scored:
        return "unscored"
    # Overlap with an explanation is a score, but says nothing of right and wrong.
    if metric not in sample.scores or sample.gold is None:
        return "unscored" if sample.unscored else "not graded"
    score = 1 - sample.scores[metric] if lower_is_better(metric, summary) else sample.scores[metric]
    return "right" if score >= 1 else "wrong" if score <= 0 else "partly right"


def _shortened(value: object) -> str | None:
    """Cut from the middle, since the answer is usually at the end."""
    text = None if value is None else str(value)
    if text is None or len(text) <= MOST_CHARACTERS:
        return text
    half = MOST_CHARACTERS // 2
    return (
        f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out; the samples file has them …]\n{text[-half:]}"
    )
