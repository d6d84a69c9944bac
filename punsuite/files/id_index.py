"""Which item a saved id or image name means. docs/data-formats.md lists the rules."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from punsuite.files.puzzle_columns import IMAGE_SUFFIX
from punsuite.records import split_id

_NUMBER = re.compile(r"0*(\d+?)(?:[.,]00?)?")


@dataclass(frozen=True)
class Target:
    """An item, as far as alignment needs to know it. Its id is its subject, any `_pN`, then any `:part`."""

    id: str
    subject: str
    image: PurePath | None = None
    prompt: str | None = None

    @property
    def variant(self) -> str:
        rest = self.id.removeprefix(self.subject).partition(":")[0]
        return rest.removeprefix("_")

    @property
    def part(self) -> str:
        return self.id.removeprefix(self.subject).partition(":")[2]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _loose(text: str) -> str:
    """What is left of an id after a spreadsheet has been at it: `007`, `7`, `7.0` and `'7` are all `7`."""
    bare = re.sub(r"""^(?:'|="(?=.*"$))|(?<=\d)"$""", "", text)
    if len(bare) < 40 and (number := _NUMBER.fullmatch(bare)):
        return number[1]
    return _folded(bare)


def _path_parts(text: str) -> list[str]:
    return _folded(text).replace("\\", "/").split("/")[::-1]


class IdIndex:
    def __init__(self, targets: Iterable[Target]) -> None:
        self.by_id = {target.id: target for target in targets}
        self._by_subject: dict[str, list[Target]] = defaultdict(list)
        self._loosely: dict[str, set[str]] = defaultdict(set)
        self._by_tail: dict[str, set[str]] = defaultdict(set)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        self._by_loose_stem: dict[str, set[str]] = defaultdict(set)
        for target in self.by_id.values():
            if all(target.image != other.image for other in self._by_subject[target.subject][-1:]):
                self._add_subject(target)
            self._by_subject[target.subject].append(target)

    def _add_subject(self, target: Target) -> None:
        self._loosely[_loose(target.subject)].add(target.subject)
        if target.image:
            parts = _path_parts(str(target.image))
            for count in range(1, len(parts) + 1):
                self._by_tail["/".join(parts[:count])].add(target.subject)
            stem = IMAGE_SUFFIX.sub("", parts[0])
            self._by_stem[stem].add(target.subject)
            self._by_loose_stem[_loose(stem)].add(target.subject)

    def subjects_of_image(self, name: str) -> Collection[str]:
        """The subjects whose image has this file name, narrowed by as many of its folders as agree."""
        found: Collection[str] = ()
        parts = _path_parts(name)
        for count in range(1, len(parts) + 1):
            if not (narrower := self._by_tail.get("/".join(parts[:count]))):
                break
            found = narrower
        return found

    def subjects(self, name: str) -> tuple[Collection[str], str]:
        """The subjects that an id or a file name could mean, by the first rule that finds any, and its `pN`."""
        if name in self._by_subject:
            return [name], ""
        if IMAGE_SUFFIX.search(name):
            stem = IMAGE_SUFFIX.sub("", name.replace("\\", "/").rpartition("/")[2])
            found = self.subjects_of_image(name) or self.subjects_of_stem(stem)
            return (found, "") if found else self.subjects(stem) if not IMAGE_SUFFIX.search(stem) else ((), "")
        subject, variant = split_id(name)
        if subject in self._by_subject:
            return [subject], variant or ""
        subject, variant = split_id(_folded(name))
        return self._loosely.get(_loose(subject), ()), variant or ""

    def subjects_of_stem(self, stem: str) -> Collection[str]:
        return self._by_stem.get(_folded(stem)) or self._by_loose_stem.get(_loose(stem), ())

    def items(self, subject: str, variant: str, part: str) -> list[Target]:
        """The subject's items that fit. A named wording fits itself, or else an item that names none."""
        items = self._by_subject[subject]
        if any(item.part for item in items):
            part = _folded(part)
            spellings = (part, part[1:]) if part.startswith("hh") else (part,)
            items = next((fit for each in spellings if (fit := [i for i in items if _folded(i.part) == each])), [])
        if not variant:
            return [item for item in items if not item.variant] or items
        return [item for item in items if item.variant == variant] or [item for item in items if not item.variant]
