"""A language model as judge, on an OpenAI-compatible server or run here with transformers."""

from punsuite.metrics.judge.judge import JUDGE_SETTINGS, Judge, make_judge
from punsuite.metrics.judge.prompting import Case
from punsuite.metrics.judge.verdicts import Ruling

__all__ = ["JUDGE_SETTINGS", "Case", "Judge", "Ruling", "make_judge"]
