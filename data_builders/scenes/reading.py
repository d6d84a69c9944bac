"""Find how a scene is read, and so prove that it spells its answer."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from punsuite.data_builders.scenes.devices import COUNT_SOUNDS, device_in
from punsuite.data_builders.scenes.phrasebook import Phrasebook
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError
from punsuite.data_builders.scenes.vocabulary import Vocabulary
from punsuite.normalise import words

# Starts a word that a device adds only after its part.
_AFTER = "…"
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


def read(pun: Pun, vocabulary: Vocabulary | None = None) -> Reading:
    vocabulary = vocabulary or Vocabulary(language=pun.language)
    candidates = _readings(pun.scene, vocabulary)
    if found := _spelling(candidates, pun.answer, vocabulary.book):
        return found
    closest = _closest(candidates, pun.answer)
    if pun.idiom:
        return closest
    raise SceneError(
        f'the scene reads "{closest.text}", which does not spell the answer. Start the scene with ~ if it sounds '
        "like the answer or = if it acts the answer out, or give a device its word, as in small:wee(HOURS)"
    )


def spells(scene: Node, answer: str) -> bool:
    english = Vocabulary()
    return _spelling(_readings(scene, english), answer, english.book) is not None


def counts_by_ear(reading: Reading) -> bool:
    """Whether a count is read as a word that only sounds like it, as four copies give "for"."""
    return reading.node.kind == "times" and reading.word in COUNT_SOUNDS.get(int(reading.node.settings[0]), ())


def _key(text: str) -> str:
    return "".join(words(text)) or text


def _spelling(candidates: list[Reading], answer: str, book: Phrasebook) -> Reading | None:
    fillers = book.fillers.split()
    loose = "".join(
        f"(?:{word})?" if word in fillers else re.escape(word) + "?" * (len(word) > 2 and word.endswith("s"))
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


def _readings(node: Node, vocabulary: Vocabulary) -> list[Reading]:
    if not node.parts:
        return [Reading(node, (form,)) for form in _said(node, vocabulary)]
    choices = [_readings(part, vocabulary) for part in node.parts]
    if node.kind in ("sound", "meaning"):
        # One change of sound is enough: "two lips" gives "tulips" without passing through "to lips".
        source = _closest([x for x in choices[0] if not any(map(counts_by_ear, x.walk()))] or choices[0], node.value)
        if _key(source.text) == _key(node.value):
            raise SceneError(f'"{source.text}" already spells "{node.value}", so remove the ~ or =')
        return [Reading(node, (node.value,), (source,))]
    found = (reading for parts in itertools.product(*choices) for reading in _combined(node, parts, vocabulary.book))
    return list(itertools.islice(found, _MAX_READINGS))


def _said(leaf: Node, vocabulary: Vocabulary) -> list[str]:
    numbers = vocabulary.book.numbers
    if leaf.value in map(str, range(len(numbers))):
        return [numbers[int(leaf.value)], leaf.value]
    if leaf.kind == "icon":
        return [vocabulary.said(leaf.value)]
    return [leaf.value if len(leaf.value) == 1 else leaf.value.lower()]


def _combined(node: Node, parts: tuple[Reading, ...], book: Phrasebook) -> Iterator[Reading]:
    first, rest = parts[0].pieces, tuple(piece for part in parts[1:] for piece in part.pieces)
    if node.kind == "row":
        yield Reading(node, first + rest, parts)
    elif node.kind in ("minus", "swap"):
        yield Reading(node, (_respelled(parts[0].text.lower(), *node.settings),), parts)
    else:
        for listed in (node.value,) if node.value else _words(node, book):
            word = listed.removeprefix(_AFTER)
            if rest:
                yield Reading(node, (*first, word, *rest), parts, word)
                continue
            if not listed.startswith(_AFTER):
                yield Reading(node, (word, *first), parts, word)
            yield Reading(node, (*first, word), parts, word)


def _words(node: Node, book: Phrasebook) -> tuple[str, ...]:
    if node.kind != "times":
        return device_in(book.code, node.kind).words
    count = int(node.settings[0])
    sounds = COUNT_SOUNDS.get(count, ()) if book.is_english else ()
    return (book.numbers[count], *book.count_words.get(count, ()), *sounds)


def _respelled(text: str, old: str, new: str = "") -> str:
    if text.count(old.lower()) != 1 or text == old.lower():
        raise SceneError(f'{old} must be a part of "{text}", and occur in it exactly once')
    return text.replace(old.lower(), new.lower()).strip()
