"""The probes that ask what one text or picture is, with every reply that is fairly right."""

from __future__ import annotations

from punsuite.data_builders.scenes.devices import devices
from punsuite.data_builders.scenes.phrasebook import Phrasebook, phrasebook
from punsuite.data_builders.scenes.phrases import listing, locate
from punsuite.data_builders.scenes.tree import Node, letters
from punsuite.data_builders.scenes.vocabulary import Vocabulary, spoken, text_names
from punsuite.languages import ENGLISH

_ADDED = {"cut": "scissors", "winged": "wings", "burning": "flames"}
_COPYING_KINDS = ("count", "size", "weight", "choice")
_COPYING_DEVICES = ("mirror", "round", "cross", "square", "triangle")
_PLURALS = {"foot": "feet", "tooth": "teeth", "mouse": "mice", "man": "men", "woman": "women", "leaf": "leaves"}


def picture_probe(scene: Node, leaf: Node, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """Wordings of the question, the best first, and the accepted answers."""
    book = vocabulary.book
    added = [_ADDED[node.kind] for node in scene.walk() if node.kind in _ADDED]
    added += ["text"] * any(node.is_text or node.kind in ("minus", "swap") for node in scene.walk())
    added += ["arrow"] * any(_kind(node) in ("size", "choice") for node in _holders(scene, leaf))
    aside = _aside("aside_in_picture", added, book)
    questions = book.wordings("ask_picture", where=locate(scene, leaf, book), aside=aside)
    return questions, _english_names(scene, leaf, vocabulary) if book.is_english else vocabulary.names(leaf.value)


def _english_names(scene: Node, leaf: Node, vocabulary: Vocabulary) -> list[str]:
    """English needs no list of plurals, or of names with a colour: they follow from rules."""
    names = vocabulary.names(leaf.value)
    if isinstance(source := vocabulary.icon(leaf.value).source, str):
        names.append(spoken(source))
    if _is_copied(scene, leaf):
        names += [_plural(name) for name in names]
    looks = [node.kind for node in _holders(scene, leaf) if node.kind == "broken" or _kind(node) == "colour"]
    return names + [f"{look} {name}" for look in looks for name in names]


def text_probe(scene: Node, leaf: Node, language: str = ENGLISH) -> tuple[list[str], list[str]]:
    book, holders = phrasebook(language), _holders(scene, leaf)
    answers = [leaf.value, *text_names(leaf.value, language)]
    if any(node.kind == "hidden" for node in holders):
        return book.wordings("ask_hidden"), answers
    if any(node.kind in ("back", "up") for node in holders):
        answers.append("".join(letters(leaf.value)[::-1]))
    asides = ["repeats"] * _is_copied(scene, leaf)
    asides += ["the red letters"] * any(node.kind in ("minus", "swap") for node in scene.walk())
    return book.wordings("ask_text", where=locate(scene, leaf, book), aside=_aside("aside", asides, book)), answers


def _aside(key: str, things: list[str], book: Phrasebook) -> str:
    return book.say(key, things=listing([book.term(thing) for thing in things], book)) if things else ""


def _holders(scene: Node, leaf: Node) -> list[Node]:
    return [node for node in scene.walk() if node.parts and _holds(node, leaf)]


def _holds(node: Node, leaf: Node) -> bool:
    return any(other is leaf for other in node.leaves())


def _kind(node: Node) -> str:
    return devices()[node.kind].kind if node.kind in devices() else node.kind


def _is_copied(scene: Node, leaf: Node) -> bool:
    return any(
        _kind(node) in _COPYING_KINDS
        or node.kind in _COPYING_DEVICES
        or (node.kind == "around" and _holds(node.parts[0], leaf))
        or (node.kind == "between" and len(node.parts) == 2 and _holds(node.parts[1], leaf))
        for node in _holders(scene, leaf)
    )


def _plural(name: str) -> str:
    *front, last = name.split()
    if last in _PLURALS:
        last = _PLURALS[last]
    elif last.endswith("y") and not last.endswith(("ay", "ey", "oy")):
        last = f"{last[:-1]}ies"
    elif last.endswith(("ch", "sh", "x", "ss", "us")):
        last += "es"
    elif not last.endswith("s") and last not in _PLURALS.values():
        last += "s"
    return " ".join([*front, last])
