"""Turn puns into puzzles: hops, caption, skills, difficulty and options."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from punsuite.data_builders.scenes.devices import devices
from punsuite.data_builders.scenes.distractors import choose_options
from punsuite.data_builders.scenes.hops import derive_hops
from punsuite.data_builders.scenes.phrases import caption
from punsuite.data_builders.scenes.reading import Reading, counts_by_ear, read
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError
from punsuite.data_builders.scenes.vocabulary import Vocabulary
from punsuite.languages import ENGLISH
from punsuite.languages.guessing import language_of_script
from punsuite.normalise import mentions
from punsuite.records import SKILLS, Answer, Puzzle

_SKILLS = {
    "sound": "PW",
    "letter name": "PW",
    "symbol": "SS",
    "metaphor": "VMCR",
    "idiom": "VMCR",
    "addition": "LWM",
    "character": "LWM",
}
_RESPELLINGS = frozenset({"sound", "letter name", "scramble", "subtraction", "replacement"})


def label_puns(puns: Sequence[Pun], vocabulary: Vocabulary) -> list[Puzzle]:
    """One puzzle for each pun, with the pun's id, and as yet no image or prompt."""
    puzzles, readings = [], []
    for pun in puns:
        try:
            readings.append(read(pun, vocabulary))
            puzzles.append(_puzzle(pun, readings[-1], vocabulary))
        except SceneError as error:
            raise pun.error(error) from None
    options = choose_options(puzzles, readings)
    return [replace(puzzle, options=chosen) for puzzle, chosen in zip(puzzles, options, strict=True)]


def _puzzle(pun: Pun, reading: Reading, vocabulary: Vocabulary) -> Puzzle:
    literal = caption(pun.scene, vocabulary)
    pictured = [name for leaf in pun.scene.leaves() if not leaf.is_text for name in vocabulary.names(leaf.value)]
    for form in pun.answers:
        if any(mentions(shown, form) for shown in (printed_text(pun.scene), literal, *pictured)):
            raise SceneError(f'the picture simply shows "{form}"; a pun needs a step from what is seen to the answer')
    hops, references = derive_hops(pun, reading, vocabulary)
    uses = _device_uses(pun, reading)
    extra: dict[str, object] = {"devices": sorted(set(uses))}
    if "mini" in pun.flags:
        extra["subsets"] = ["mini"]
    if pun.language != ENGLISH:
        extra["language"] = pun.language
    return Puzzle(
        id=pun.id,
        answers=(Answer(pun.answer, pun.answers[1:]),),
        hops=hops,
        references=references,
        skills=_skills(pun.scene, uses),
        caption=literal,
        difficulty=_difficulty(pun.scene, uses),
        extra=extra,
    )


def printed_text(node: Node) -> str:
    """The text as it is met from left to right and top to bottom, with a mark for each picture."""
    if not node.parts:
        return node.value if node.is_text else "\N{OBJECT REPLACEMENT CHARACTER}"
    parts = [printed_text(part) for part in node.parts]
    if node.kind in ("scramble", "missing"):
        return node.settings[0]
    if node.kind in ("back", "up"):
        return parts[0][::-1]
    if node.kind == "times":
        return " ".join(parts * int(node.settings[0]))
    return " ".join(reversed(parts) if node.kind in ("under", "after") else parts)


def _device_uses(pun: Pun, reading: Reading) -> list[str]:
    """One entry for each use of a device. Setting parts side by side counts only where it is the whole trick."""
    uses = ["idiom"] if pun.idiom else []
    heard = [inner for node in pun.scene.walk() if node.kind == "sound" for inner in node.walk()]
    for step in reading.walk():
        node = step.node
        if node.kind == "sound":
            by_name = all(_is_loose_letters(leaf) or leaf.value.isdecimal() for leaf in node.leaves())
            uses.append("letter name" if by_name else "sound")
        elif node.kind == "meaning" and _builds_a_character(node):
            uses.append("character")
        elif node.kind == "meaning":
            uses.append("symbol" if node.bare.is_text else "metaphor")
        elif node.kind == "row":
            uses += ["addition" for part in node.parts if _is_loose_letters(part) and node not in heard]
        elif node.parts:
            uses.append(devices()[node.kind].kind)
            if counts_by_ear(step):
                uses.append("sound")
    return uses or ["compound"]


def _is_loose_letters(node: Node) -> bool:
    is_short = len(node.value) <= (3 if node.kind == "text" else 1)
    return node.is_text and node.value.isalpha() and is_short and not _is_chinese(node.value)


def _builds_a_character(meaning: Node) -> bool:
    """As 日 beside 月 builds 明."""
    return bool(meaning.bare.parts) and len(meaning.value) == 1 and _is_chinese(meaning.value)


def _is_chinese(text: str) -> bool:
    return language_of_script(text) == "zh"


def _skills(scene: Node, uses: list[str]) -> tuple[str, ...]:
    found = {_SKILLS[use] for use in uses if use in _SKILLS}
    found.update("TR" if leaf.is_text else "IR" for leaf in scene.leaves())
    for node in scene.walk():
        if node.kind in devices():
            device = devices()[node.kind]
            # Font style and text orientation are skills about text.
            about_text = any(leaf.is_text for leaf in node.leaves())
            found.update(device.skills if about_text else set(device.skills) - {"FS", "TO"})
            found.update(["SPR"] * (not about_text and device.kind in ("size", "rotation")))
    return tuple(skill for skill in SKILLS if skill in found)


def _difficulty(scene: Node, uses: list[str]) -> str:
    load = len(uses) + (not _RESPELLINGS.isdisjoint(uses)) + max(0, len(scene.leaves()) - 2)
    return "easy" if load <= 1 else "medium" if load == 2 else "hard"
