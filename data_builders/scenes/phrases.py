"""How sentences refer to the parts of a scene, and the literal caption."""

from __future__ import annotations

from collections.abc import Sequence

from punsuite.data_builders.scenes.devices import device_in, devices
from punsuite.data_builders.scenes.phrasebook import Phrasebook, phrasebook
from punsuite.data_builders.scenes.tree import Node, letters
from punsuite.data_builders.scenes.vocabulary import Vocabulary

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_ENGLISH = phrasebook()


def sentence(text: str, book: Phrasebook = _ENGLISH) -> str:
    return book.say("sentence", text=f"{text[0].upper()}{text[1:]}")


def listing(items: Sequence[str], book: Phrasebook = _ENGLISH) -> str:
    return (
        items[0] if len(items) == 1 else book.say("listing", first=book.say("comma").join(items[:-1]), last=items[-1])
    )


def times(node: Node, book: Phrasebook = _ENGLISH) -> str:
    count = int(node.settings[0])
    return book.say("twice" if count == 2 else "often", number=book.numbers[count])


def name(node: Node, vocabulary: Vocabulary) -> str:
    """A singular noun phrase that points at `node` without saying what was done to it."""
    node, book = node.bare, vocabulary.book
    if node.kind == "icon":
        return vocabulary.definite(node.value)
    if node.is_text:
        return book.say(f"name_{_text_noun(node)}", text=node.value)
    if node.kind == "scramble":
        return book.say("name_tiles")
    if node.kind == "missing":
        return book.say("name_gapped", text=node.settings[0])
    if len(node.parts) == 1:
        return name(node.parts[0], vocabulary)
    return book.say("name_group", parts=listing([name(part, vocabulary) for part in node.parts], book))


def _text_noun(node: Node) -> str:
    if node.value.replace(",", "").replace(".", "").isdecimal():
        return "number"
    if len(node.value) == 1:
        return "letter" if node.value.isalpha() else "symbol"
    return "word" if node.kind == "word" and node.value[0].isalpha() else "text"


def landmark(node: Node, vocabulary: Vocabulary) -> str:
    """What the first part of a position device is placed against."""
    return _others(node, [name(part, vocabulary) for part in node.parts[1:]], vocabulary.book)


def _others(node: Node, names: Sequence[str], book: Phrasebook) -> str:
    is_on_both_sides = node.kind == "between" and len(names) == 1
    return book.say("name_copies", part=names[0]) if is_on_both_sides else listing(names, book)


def locate(scene: Node, leaf: Node, book: Phrasebook = _ENGLISH) -> str:
    """Adjectives, such as `upper leftmost `, that tell `leaf` from the other texts or the other pictures."""
    if scene is leaf:
        return ""
    rivals = [i for i, part in enumerate(scene.parts) if any(x.is_text == leaf.is_text for x in part.leaves())]
    index = next(i for i in rivals if any(x is leaf for x in scene.parts[i].leaves()))
    inner = locate(scene.parts[index], leaf, book)
    if all(x == leaf for i in rivals if i != index for x in scene.parts[i].leaves() if x.is_text == leaf.is_text):
        return inner
    if scene.kind == "row":
        named = {2: ("leftmost", "rightmost"), 3: ("leftmost", "middle", "rightmost")}.get(len(rivals), _ORDINALS)
        role = named[min(rivals.index(index), len(named) - 1)]
    else:
        role = (("middle", "leftmost", "rightmost") if len(scene.parts) == 3 else devices()[scene.kind].roles)[index]
    return book.say("where", role=book.term(role), inner=inner)


def caption(scene: Node, vocabulary: Vocabulary) -> str:
    return sentence(_described(scene, vocabulary, top=True), vocabulary.book)


def _described(node: Node, vocabulary: Vocabulary, *, top: bool = False) -> str:
    node, book = node.bare, vocabulary.book
    if node.kind == "icon":
        return book.say("caption_picture", thing=vocabulary.indefinite(node.value))
    if node.is_text:
        return name(node, vocabulary)
    if node.kind == "scramble":
        return book.say("caption_tiles", letters=", ".join(letters(node.settings[0])))
    if node.kind == "missing":
        return book.say("name_text", text=node.settings[0])
    parts = [_described(part, vocabulary) for part in node.parts]
    if node.kind == "row":
        return book.say("caption_plus").join(parts) if top else book.say("caption_row", parts=listing(parts, book))
    first, *others = parts
    key, other = ("caption_placed", _others(node, others, book)) if others else ("caption_treated", "")
    whole, nested = book.wordings(key, part=first, fact=_treatment(node, book), other=other)
    return whole if top else nested


def _treatment(node: Node, book: Phrasebook) -> str:
    if node.kind == "times":
        return book.say("caption_times", often=times(node, book))
    if node.kind in ("minus", "swap"):
        return book.say(f"caption_{node.kind}", old=node.settings[0], new=node.settings[-1])
    return device_in(book.code, node.kind).says[0]
