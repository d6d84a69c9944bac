"""The smallest change to a scene that breaks its pun."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from punsuite.data_builders.scenes.devices import devices
from punsuite.data_builders.scenes.reading import spells
from punsuite.data_builders.scenes.tree import Node, Pun


def twin_of(pun: Pun) -> tuple[Pun, str] | None:
    """The pun with one device changed, and the change in words. None if no such change surely breaks it.

    Parts that merely stand in a row are never exchanged: a solver may fairly read them in either order. Nor is a
    scene reduced to one plain word or picture, which leaves too little to guess from.
    """
    if "no-twin" in pun.flags:
        return None
    for scene, change in _changes(pun.scene):
        # A reading put on the whole scene would spell the answer whatever is drawn.
        if scene.bare.parts and not any(spells(scene.bare, form) for form in pun.answers):
            return replace(pun, scene=scene), change
    return None


def _changes(node: Node) -> Iterator[tuple[Node, str]]:
    if changed := _changed(node):
        yield changed
    for index, part in enumerate(node.parts):
        for new, change in _changes(part):
            yield replace(node, parts=(*node.parts[:index], new, *node.parts[index + 1 :])), change


def _changed(node: Node) -> tuple[Node, str] | None:
    if node.kind == "times":
        count = int(node.settings[0])
        other = 5 if count < 4 else 3
        return Node("times", "", node.parts, (str(other),)), f"{other} copies in place of {count}"
    twin = devices()[node.kind].twin if node.kind in devices() else None
    if twin is None:
        return None
    if twin == "swap":
        first, second, *rest = node.parts
        return replace(node, parts=(second, first, *rest)), f"the parts of {node.kind}() change places"
    if twin == "plain":
        return node.parts[0], f"{node.kind}() is removed"
    return Node(twin, "", node.parts), f"{twin}() in place of {node.kind}()"
