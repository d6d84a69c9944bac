"""A reply and the claims to check against it, as the network's input."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from punsuite.metrics.hops.findings import Verdict
from punsuite.normalise import words
from punsuite.records import HOP_TYPES
from punsuite.storage import without_surrogates

CLASSES: tuple[Verdict, ...] = ("contradicted", "present", "missing")
# What the network is told beside the words. A claim's first token carries the claim's tags.
TAGS = (
    "claim",
    "shared word",
    "shared stem",
    "answer word",
    "probe",
    "answer named",
    "solved",
    "unsolved",
    *HOP_TYPES,
    *(f"rules say {verdict}" for verdict in CLASSES),
)

MOST_TOKENS = 320
_MOST_SENTENCE_TOKENS, _MOST_CLAIM_TOKENS = 160, 80
_START, _END = 1, 2
_SPELT_OUT = re.compile(r"\b[A-Z](?:(?:, ?|[-–.·] ?| )[A-Z]){2,}\b")
_CAPITALS = re.compile(r"""["']?\b([A-Z]{2,}(?: [A-Z]{2,})*)\b(?:["'](?!\w))?""")
_QUOTES = str.maketrans("“”«»‘’", '""""\'\'')
_WORD = re.compile(r"[^\W_]+|[^\w\s\x00-\x7f]")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|er|s|e)$")
_COMMON = frozenset(words("a an the is are of to and it in as word picture there shown"))


class Claim(NamedTuple):
    """A sentence to check. `answers` are other words for what it turns on."""

    text: str
    answers: tuple[str, ...]
    tags: tuple[str, ...]


@dataclass
class Encoded:
    """Lists with an entry for each token. `owners` has 0 for the reply and n for the nth claim.

    `tags` are bit sets over `TAGS`. `spans` says where each kept sentence lies.
    """

    tokens: list[int] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    spans: dict[int, slice] = field(default_factory=dict)

    def add(self, tagged: Sequence[tuple[int, int]], start: int, owner: int) -> None:
        self.tokens += [token for token, _ in tagged]
        self.tags += [tags for _, tags in tagged]
        self.positions += range(start, start + len(tagged))
        self.owners += [owner] * len(tagged)


def _bits(tags: Iterable[str]) -> int:
    return sum(1 << TAGS.index(tag) for tag in set(tags))


def _tidy(text: str) -> str:
    """BEE and B-E-E both become "bee" in quotes: the tokenizer breaks capitals into pieces that match nothing."""
    text = without_surrogates(text[: 12 * _MOST_SENTENCE_TOKENS]).translate(_QUOTES).strip()
    text = _SPELT_OUT.sub(lambda found: "".join(filter(str.isalpha, found[0])), text)
    text = _CAPITALS.sub(lambda found: f'"{found[1].lower()}"', text)
    return text if text.rstrip("\"')").endswith((".", "!", "?", ":", ";", ",")) else f"{text}."


def _vocabulary(texts: Iterable[str]) -> set[str]:
    return {word.lower() for text in texts for word in _WORD.findall(text)} - _COMMON


def _stems(vocabulary: Iterable[str]) -> set[str]:
    return {_ENDING.sub("", word) for word in vocabulary}


class Encoder:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def encode(self, sentences: Sequence[str], claims: Sequence[Claim]) -> Encoded:
        """Each claim stands where an inference model expects a lone hypothesis: its head at 0, its words last."""
        sentences, stated = [_tidy(sentence) for sentence in sentences], [_tidy(claim.text) for claim in claims]
        answers = [_stems(_vocabulary(map(_tidy, claim.answers))) for claim in claims]
        claimed, answer_words = _vocabulary(stated), set[str]().union(*answers)
        kept = self._fitting(sentences, claimed, answer_words)
        said = _vocabulary(sentences[place] for place in kept)

        encoded = Encoded()
        for place, tagged in kept.items():
            encoded.spans[place] = slice(len(encoded.tokens), len(encoded.tokens) + len(tagged))
            encoded.add(tagged, 1 + len(encoded.tokens), 0)
        encoded.add([(_END, 0)], 1 + len(encoded.tokens), 0)
        after_reply = 1 + len(encoded.tokens)
        for owner, (claim, text) in enumerate(zip(claims, stated, strict=True), 1):
            forms = [_stems(_vocabulary([_tidy(answer)])) for answer in claim.answers]
            is_named = any(form and form <= _stems(said) for form in forms)
            encoded.add([(_START, _bits([*claim.tags, *["answer named"] * is_named]))], 0, owner)
            tagged = self._tagged(text, said, answers[owner - 1], ("claim",))[:_MOST_CLAIM_TOKENS]
            encoded.add([*tagged, (_END, 0)], after_reply, owner)
        return encoded

    def _fitting(
        self, sentences: Sequence[str], claimed: set[str], answers: set[str]
    ) -> dict[int, list[tuple[int, int]]]:
        """The tagged tokens of each sentence, once. A long reply keeps its last two, then those nearest the claims."""
        wanted = _stems(claimed) | answers
        places = list({sentence: place for place, sentence in reversed(list(enumerate(sentences)))}.values())

        def priority(place: int) -> tuple[bool, int, int]:
            return place >= len(sentences) - 2, len(wanted & _stems(_vocabulary([sentences[place]]))), place

        kept, used = {}, 0
        for place in sorted(places, key=priority, reverse=True)[:MOST_TOKENS]:
            tagged = self._tagged(sentences[place], claimed, answers)[:_MOST_SENTENCE_TOKENS]
            if used + len(tagged) <= MOST_TOKENS:
                kept[place], used = tagged, used + len(tagged)
        return dict(sorted(kept.items()))

    def _tagged(
        self, text: str, other_side: set[str], answers: Collection[str], always: tuple[str, ...] = ()
    ) -> list[tuple[int, int]]:
        """Each token with the tags of its word."""
        by_character, other_stems = [_bits(always)] * (len(text) + 1), _stems(other_side)
        for found in _WORD.finditer(text):
            word = found[0].lower()
            stem = _ENDING.sub("", word)
            facts = {
                "shared word": word in other_side,
                "shared stem": stem in other_stems,
                "answer word": stem in answers,
            }
            by_character[found.start() : found.end()] = [_bits([*always, *filter(facts.get, facts)])] * len(found[0])
        pieces = self._tokenizer.encode(text, add_special_tokens=False)
        return [(token, by_character[end - 1]) for token, (_, end) in zip(pieces.ids, pieces.offsets, strict=True)]
