"""Find how a scene is read, and so prove that it spells its answer."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from punsuite.data_builders.scenes.devices import COUNT_SOUNDS, COUNT_WORDS, NUMBERS, devices
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError
from punsuite.data_builders.scenes.vocabulary import spoken
from punsuite.normalise import words

# A rebus leaves these out, as it does a plural's s.
_FILLERS = frozenset(
    ("a", "an", "the", "of", "and", "to", "is", "it", "its", "my", "your", "ones", "his", "her", "their", "be")
)
_MAX_READINGS = 20_000


@dataclass(frozen=True)
class Reading:
    """`node` read as `pieces`, in spoken order. `word` is what its device adds."""

    node: Node
    pieces: tuple[str, ...]
    parts: tuple[Reading, ...] = ()
    word: str = ""

    @property
    def text(self) -> str:
        return " ".join(self.pieces)

    def walk(self) -> Iterator[Reading]:
        for part in self.parts:
            yield from part.walk()
        yield self


def read(pun: Pun) -> Reading:
    candidates = _readings(pun.scene)
    if found := _spelling(candidates, pun.answer):
        return found
    closest = _closest(candidates, pun.answer)
    if pun.idiom:
        return closest
    raise SceneError(
        f'the scene reads "{closest.text}", which does not spell the answer. Start the scene with ~ if it sounds '
        "like the answer or = if it acts the answer out, or give a device its word, as in small:wee(HOURS)"
    )


def spells(scene: Node, answer: str) -> bool:
    return _spelling(_readings(scene), answer) is not None


def counts_by_ear(reading: Reading) -> bool:
    """Whether a count is read as a word that only sounds like it, as four copies give "for"."""
    return reading.node.kind == "times" and reading.word in COUNT_SOUNDS.get(int(reading.node.settings[0]), ())


def _key(text: str) -> str:
    return "".join(words(text)) or text


def _spelling(candidates: list[Reading], answer: str) -> Reading | None:
    loose = "".join(
        f"(?:{word})?" if word in _FILLERS else re.escape(word) + "?" * (len(word) > 2 and word.endswith("s"))
        for word in words(answer)
    )
    keys = [_key(candidate.text) for candidate in candidates]
    for pattern in (re.escape(_key(answer)), loose):
        for candidate, key in zip(candidates, keys, strict=True):
            if re.fullmatch(pattern, key):
                return candidate
    return None


def _closest(candidates: list[Reading], target: str) -> Reading:
    if len(candidates) == 1:
        return candidates[0]
    return max(candidates, key=lambda reading: difflib.SequenceMatcher(None, _key(reading.text), _key(target)).ratio())


def _readings(node: Node) -> list[Reading]:
    if not node.parts:
        return [Reading(node, (form,)) for form in _said(node)]
    choices = [_readings(part) for part in node.parts]
    if node.kind in ("sound", "meaning"):
        # One change of sound is enough: "two lips" gives "tulips" without passing through "to lips".
        source = _closest([x for x in choices[0] if not any(map(counts_by_ear, x.walk()))] or choices[0], node.value)
        if _key(source.text) == _key(node.value):
            raise SceneError(f'"{source.text}" already spells "{node.value}", so remove the ~ or =')
        return [Reading(node, (node.value,), (source,))]
    found = (reading for parts in itertools.product(*choices) for reading in _combined(node, parts))
    return list(itertools.islice(found, _MAX_READINGS))


def _said(leaf: Node) -> list[str]:
    if leaf.value in map(str, range(len(NUMBERS))):
        return [NUMBERS[int(leaf.value)], leaf.value]
    if leaf.kind == "icon":
        return [spoken(leaf.value)]
    return [leaf.value if len(leaf.value) == 1 else leaf.value.lower()]


def _combined(node: Node, parts: tuple[Reading, ...]) -> Iterator[Reading]:
    first, rest = parts[0].pieces, tuple(piece for part in parts[1:] for piece in part.pieces)
    if node.kind == "row":
        yield Reading(node, first + rest, parts)
    elif node.kind in ("minus", "swap"):
        yield Reading(node, (_respelled(parts[0].text.lower(), *node.settings),), parts)
    else:
        for word in (node.value,) if node.value else _words(node):
            if rest:
                yield Reading(node, (*first, word, *rest), parts, word)
            else:
                yield Reading(node, (word, *first), parts, word)
                yield Reading(node, (*first, word), parts, word)


def _words(node: Node) -> tuple[str, ...]:
    if node.kind != "times":
        return devices()[node.kind].words
    count = int(node.settings[0])
    return (NUMBERS[count], *COUNT_WORDS.get(count, ()), *COUNT_SOUNDS.get(count, ()))


def _respelled(text: str, old: str, new: str = "") -> str:
    if text.count(old.lower()) != 1 or text == old.lower():
        raise SceneError(f'{old} must be a part of "{text}", and occur in it exactly once')
    return text.replace(old.lower(), new.lower()).strip()
