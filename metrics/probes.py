"""Whether a reply answers one closed question about a hop, by rules.

A probe asks about seeing, not about wording, so "a cartoon bee" is a bee. Were it wrong, talkative models would seem to
solve puns by luck.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from punsuite import languages
from punsuite.metrics.answers import accuracy
from punsuite.metrics.hops.findings import Explanation, Probe
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.lenient import accuracy_lenient
from punsuite.normalise import number_key, words
from punsuite.records import Hop, Puzzle

_FILLER = frozenset(
    words(
        "a an the it its they there this is are was were has have been shows depicts says reads of with "
        "cartoon emoji icon drawing picture image illustration simple stylized stylised "
        "word words text letter letters capital capitals uppercase bold font written printed "
        "directly just placed positioned located"
    )
)
# How a thing looks, where the probe asks what it is.
_LOOKS = frozenset(
    words(
        "black white grey gray red orange yellow golden green blue purple pink brown and "
        "human single cute smiling large small little wooden"
    )
)
_COUNTS = {
    name: str(count)
    for count, name in enumerate(words("zero one two three four five six seven eight nine ten eleven twelve"))
}
_ARTICLE = re.compile(r"(?:^A|\ba) (?!is\b|in\b|and\b)(?=[a-z]{2})")


def probe_is_right(answer: str | None, accepted: Sequence[str], hop: Hop, puzzle: Puzzle, reply: str = "") -> bool:
    """The `accuracy` rule after words that add nothing are dropped, or a sentence that states a spatial hop.

    The hop that asks for the pun gets the lenient rule. `reply` is the whole reply, where that is a single sentence.
    """
    if accuracy(answer, accepted, puzzle.language):
        return True
    if answer is None:
        return False
    if hop.hop_type == "multihop":
        return puzzle.language == languages.ENGLISH and bool(accuracy_lenient(answer, accepted))
    if hop.hop_type == "spatial" and any(_states(text, hop, puzzle) for text in {answer, reply} - {""}):
        return True
    bare = languages.language(puzzle.language).without_fillers(answer)
    if bare and accuracy(bare, accepted, puzzle.language):
        return True
    return any(_says(answer, form, hop, puzzle.language) for form in accepted)


def right_by_rules(probe: Probe) -> bool:
    return probe_is_right(probe.answer, probe.accepted, probe.hop, probe.puzzle, probe.sentence)


def _says(answer: str, form: str, hop: Hop, language: str) -> bool:
    if number_key(answer) and number_key(form):
        return False
    said, wanted, asked = (words(text, language) for text in (answer, form, hop.question))
    if wanted == ["a"]:
        said = words(_ARTICLE.sub("", answer))
    if "many" in asked:
        said, wanted = ([_COUNTS.get(word, word) for word in each] for each in (said, wanted))
    idle = set(_FILLER)
    if hop.hop_type == "recognition":
        # Elsewhere the question names two parties, and which of them the reply puts first is the point. The words of
        # a question that offers alternatives are rival answers.
        idle |= {"in"} if "or" in asked else {*asked, "in"} - {"not"}
        if hop.extra.get("recognises") == "object" and _LOOKS.isdisjoint(wanted):
            idle |= _LOOKS
    if len(said) > 2 and said[-2] == "and" and len(said[-1]) == 1:
        del said[-2]
    # A lone letter may be one of those that the question asks for.
    spelling = sum(len(word) == 1 for word in said) > 2
    kept = [word for word in said if word in wanted or word not in idle or (spelling and len(word) == 1)]
    return bool(kept) and bool(accuracy(" ".join(kept), [" ".join(wanted)], language))


def _states(sentence: str, hop: Hop, puzzle: Puzzle) -> bool:
    [findings] = RulesMatcher().match([Explanation(puzzle, (sentence,))])
    return findings is not None and findings[puzzle.hops.index(hop)].verdict == "present"
