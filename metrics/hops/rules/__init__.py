"""The rules matcher: a small grammar of what can be claimed about a picture.

`hop_forms` turns a hop into `claims`. `passage` turns a reply into sentences of `units`, with the `scope` of negations
and doubts marked. Each claim gives its stance on each sentence, and `matcher` weighs them.
"""

from punsuite.metrics.hops.rules.matcher import RulesMatcher, assertions

__all__ = ["RulesMatcher", "assertions"]
