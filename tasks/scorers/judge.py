"""The judge's verdicts: is the answer right, is the reply sensible, did it get the punchline, are the hops there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean
from string import ascii_uppercase

from punsuite.errors import InputError
from punsuite.metrics.judge import JUDGE_SETTINGS, Case, Ruling, make_judge
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt, Score, Scorer

_METRICS = {
    "answer": "judge_accuracy",
    "sensible": "judge_sensible",
    "punchline": "judge_punchline",
    "hops": "judge_hop_score",
}
_DEFAULT = "answer+sensible+punchline"
_NOT_APPLICABLE = {
    "answer": "a choice among options needs no judge, and a puzzle with no answer has none to judge",
    "hops": "no item asks for the explanation of a puzzle with hops (`test_queries`)",
}


def whole_reply(attempt: Attempt) -> Case:
    """The steps and the answer. The raw reply would let a model's JSON or hidden thinking sway the judge."""
    item, answer = attempt.item, attempt.parsed.answer
    options = {letter: f"({letter}) {text}" for letter, text in zip(ascii_uppercase, item.options, strict=False)}
    lines = [*attempt.parsed.steps, *([f"Answer: {options.get(answer, answer)}"] if answer else [])]
    accepted = tuple(options.get(form, form) for form in item.accepted)
    return Case(item.puzzle, "\n".join(lines), accepted=accepted, options=tuple(options.values()))


def _applies(question: str, item: Item) -> bool:
    if question == "answer":
        return bool(item.accepted) and not item.options
    return item.hop is None and (question != "hops" or bool(item.puzzle.hops))


def _cases(question: str, attempt: Attempt) -> list[Case]:
    item = attempt.item
    if question == "answer":
        return [Case(item.puzzle, attempt.parsed.answer or "", item.hop, item.accepted)]
    if question == "hops":
        return [Case(item.puzzle, attempt.explanation, hop) for hop in item.puzzle.hops]
    return [whole_reply(attempt)]


class JudgeScorer(Scorer):
    settings = {**JUDGE_SETTINGS, "judge_questions": f"any of {'+'.join(_METRICS)} (default: {_DEFAULT})"}

    def __init__(self, args: Mapping[str, str]) -> None:
        super().__init__(args)
        named = (args.get("judge_questions") or _DEFAULT).replace("+", " ").split()
        if not named or set(named) - set(_METRICS):
            raise InputError(f"judge_questions takes any of {'+'.join(_METRICS)}, not '{args['judge_questions']}'")
        self.questions = [question for question in _METRICS if question in named]
        self.judge = make_judge(args)

    def identity(self) -> Mapping[str, object]:
        return {**self.judge.identity, "questions": self.questions}

    def absent(self, items: Sequence[Item]) -> Mapping[str, str]:
        return {
            _METRICS[question]: _NOT_APPLICABLE.get(question, "the task asks about single hops")
            for question in self.questions
            if not any(_applies(question, item) for item in items)
        }

    def grade_all(self, attempts: Sequence[Attempt]) -> list[Score]:
        found: list[dict[str, list[Ruling]]] = [{} for _ in attempts]
        for question in self.questions:
            plans = {
                place: [case for case in _cases(question, attempt) if case.reply.strip()]
                for place, attempt in enumerate(attempts)
                if _applies(question, attempt.item)
            }
            cases = [case for plan in plans.values() for case in plan]
            rulings = iter(self.judge.ask(question.removesuffix("s"), cases))
            for place, plan in plans.items():
                found[place][_METRICS[question]] = [next(rulings) for _ in plan]
        return [_score(rulings) for rulings in found]


def _score(by_metric: Mapping[str, Sequence[Ruling]]) -> Score:
    """With no rulings, the model gave nothing to judge, which is its own failure and scores 0."""
    values, unscored, details = {}, {}, {}
    for metric, rulings in by_metric.items():
        if reasons := [ruling.text for ruling in rulings if ruling.values is None]:
            unscored[metric] = reasons[0]
            continue
        marks = [mark for ruling in rulings for mark in (ruling.values or {}).values()]
        values[metric] = fmean([mark == "present" if isinstance(mark, str) else mark for mark in marks] or [0])
        if rulings:
            details[metric] = "\n\n".join(ruling.text for ruling in rulings)
    return Score(values, unscored, details)
