"""Read a model's reply: its answer, its reasoning steps, its status and the rule that fired.

Nothing here sees the gold answer. Every pattern has bounded repeats or runs on a bounded slice, so time is linear.
"""

import sys

from punsuite.parsing import candidate, standalone
from punsuite.parsing.parser import Expect, parse_reply
from punsuite.parsing.sloppy_json import extract_json
from punsuite.parsing.steps import split_steps
from punsuite.parsing.thinking import split_thinking

# Part of every run's signature. Raise it whenever a released rule changes.
VERSION = 3

__all__ = ["VERSION", "Expect", "extract_json", "parse_reply", "split_steps", "split_thinking"]

# The names under which two modules were released.
finding = sys.modules[f"{__name__}.finding"] = candidate
layout = sys.modules[f"{__name__}.layout"] = standalone
