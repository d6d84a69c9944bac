"""How sentences refer to the parts of a scene, and the literal caption."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.data_builders.scenes.devices import NUMBERS, devices
from punsuite.data_builders.scenes.tree import Node, letters
from punsuite.data_builders.scenes.vocabulary import Vocabulary

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def listing(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def times(node: Node) -> str:
    count = int(node.settings[0])
    return "twice" if count == 2 else f"{NUMBERS[count]} times"


def name(node: Node, vocabulary: Vocabulary) -> str:
    """A singular noun phrase that points at `node` without saying what was done to it."""
    node = node.bare
    if node.kind == "icon":
        return vocabulary.definite(node.value)
    if node.is_text:
        # Quoted, or a question mark would be taken for the sentence's own.
        return f'the symbol "{node.value}"' if _text_noun(node) == "symbol" else f"the {_text_noun(node)} {node.value}"
    if node.kind == "scramble":
        return "the word on the tiles"
    if node.kind == "missing":
        return f"the word written as {node.settings[0]}"
    if len(node.parts) == 1:
        return name(node.parts[0], vocabulary)
    return f"the group with {listing([name(part, vocabulary) for part in node.parts])}"


def _text_noun(node: Node) -> str:
    if node.value.replace(",", "").replace(".", "").isdecimal():
        return "number"
    if len(node.value) == 1:
        return "letter" if node.value.isalpha() else "symbol"
    return "word" if node.kind == "word" and node.value[0].isalpha() else "text"


def landmark(node: Node, vocabulary: Vocabulary) -> str:
    """What the first part of a position device is placed against."""
    others = [name(part, vocabulary) for part in node.parts[1:]]
    return f"two copies of {others[0]}" if node.kind == "between" and len(others) == 1 else listing(others)


def locate(scene: Node, leaf: Node) -> str:
    """Adjectives, such as `upper leftmost `, that tell `leaf` from the other texts or the other pictures."""
    if scene is leaf:
        return ""
    rivals = [i for i, part in enumerate(scene.parts) if any(x.is_text == leaf.is_text for x in part.leaves())]
    index = next(i for i in rivals if any(x is leaf for x in scene.parts[i].leaves()))
    inner = locate(scene.parts[index], leaf)
    if all(x == leaf for i in rivals if i != index for x in scene.parts[i].leaves() if x.is_text == leaf.is_text):
        return inner
    if scene.kind == "row":
        named = {2: ("leftmost", "rightmost"), 3: ("leftmost", "middle", "rightmost")}.get(len(rivals), _ORDINALS)
        role = named[min(rivals.index(index), len(named) - 1)]
    else:
        role = (("middle", "leftmost", "rightmost") if len(scene.parts) == 3 else devices()[scene.kind].roles)[index]
    return f"{role} {inner}"


def caption(scene: Node, vocabulary: Vocabulary) -> str:
    return sentence(_described(scene, vocabulary, top=True))


def _described(node: Node, vocabulary: Vocabulary, *, top: bool = False) -> str:
    node = node.bare
    if node.kind == "icon":
        return f"a picture of {vocabulary.indefinite(node.value)}"
    if node.is_text:
        return name(node, vocabulary)
    if node.kind == "scramble":
        return f"letter tiles that read {', '.join(letters(node.settings[0]))}"
    if node.kind == "missing":
        return f"the text {node.settings[0]}"
    first, *others = (_described(part, vocabulary) for part in node.parts)
    if node.kind == "row":
        return ", then a plus sign, then ".join([first, *others]) if top else f"a row of {listing([first, *others])}"
    if others:
        target = f"two copies of {others[0]}" if node.kind == "between" and len(others) == 1 else listing(others)
        return f"{first} {'is' if top else 'that is'} {devices()[node.kind].says[0]} {target}"
    return f"{first} is {_treatment(node)}" if top else f"{first} (which is {_treatment(node)})"


def _treatment(node: Node) -> str:
    if node.kind == "times":
        return f"shown {times(node)}"
    if node.kind == "minus":
        return f"labelled with a minus sign and {node.settings[0]}"
    if node.kind == "swap":
        return f"labelled with an arrow from {node.settings[0]} to {node.settings[1]}"
    return devices()[node.kind].says[0]
