"""The learned grader: an inference model fine-tuned on labelled replies, which also hears what the rules say.

`cases` states what is to be checked, `encoding` turns that into tokens, `network` reads them, and `matcher` gives the
verdicts. `training/` in the repository makes `weights.safetensors`.
"""

from punsuite.metrics.hops.learned.matcher import LearnedMatcher

__all__ = ["LearnedMatcher"]
