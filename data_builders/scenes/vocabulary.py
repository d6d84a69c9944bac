"""What pictures and symbols are called."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from punsuite.data_builders.scenes.phrasebook import Phrasebook, phrasebook
from punsuite.data_builders.scenes.tree import SceneError
from punsuite.languages import ENGLISH

ASSETS = Path(__file__).with_name("assets")

_SYMBOLS = {
    "&": ("ampersand", "and", "and sign"),
    "@": ("at sign", "at", "at symbol"),
    "#": ("hash", "hash sign", "hashtag", "number sign", "pound sign"),
    "%": ("percent", "percent sign", "per cent", "percentage"),
    "$": ("dollar", "dollar sign"),
    "¢": ("cent", "cent sign", "cents"),
    "£": ("pound", "pound sign", "pound sterling"),
    "½": ("half", "one half", "1/2"),
    "¼": ("quarter", "one quarter", "1/4", "one fourth"),
    "π": ("pi",),
    "∞": ("infinity", "infinity sign", "infinity symbol"),
    "=": ("equals", "equals sign", "equal sign", "equal"),
    ">": ("greater than", "greater than sign", "more than"),
    "<": ("less than", "less than sign"),
    "÷": ("division sign", "divide", "division", "divided by", "obelus"),
    "×": ("times", "multiplication sign", "x", "cross"),
    "√": ("square root", "root", "radical", "square root sign"),
    "°": ("degree", "degree sign", "degrees"),
    "?": ("question mark",),
    "!": ("exclamation mark", "exclamation point"),
    "✓": ("check", "check mark", "tick"),
    "♠": ("spade", "spades"),
    "♣": ("club", "clubs"),
    "♦": ("diamond", "diamonds"),
    "♯": ("sharp", "sharp sign"),
    "♭": ("flat", "flat sign"),
    "♂": ("male", "male sign", "male symbol", "mars"),
    "☮": ("peace", "peace sign", "peace symbol"),
}


@dataclass(frozen=True)
class Icon:
    """`source` is an emoji's name in the shipped sets, or a user's file. `names` maps each name to its number."""

    source: str | Path
    names: Mapping[str, str]
    only_noto: bool = False


@dataclass(frozen=True)
class Vocabulary:
    """The shipped pictures, and before them the user's `own`, with their names in `language`."""

    own: Mapping[str, Icon] = field(default_factory=dict)
    language: str = ENGLISH

    @property
    def book(self) -> Phrasebook:
        return phrasebook(self.language)

    def icon(self, name: str) -> Icon:
        if found := self.own.get(name) or shipped_icons().get(name):
            return found
        close = difflib.get_close_matches(name, [*self.own, *shipped_icons()], n=3)
        remedy = f"did you mean {' or '.join(close)}? " if close else ""
        raise SceneError(
            f"unknown icon {name!r}; {remedy}Text goes in capitals or quotes; `punsuite data build --list_icons` "
            "lists the icons, and --icons adds your own"
        )

    def names(self, name: str) -> list[str]:
        if translated := self._translated(name):
            return [re.sub(r"^\(.*\) ?|\*$", "", other) for other in translated]
        return [spoken(other) for other in dict.fromkeys([name, *self.icon(name).names])]

    def said(self, name: str) -> str:
        """What the picture is read as."""
        if translated := self._translated(name):
            return next((other[:-1] for other in translated if other.endswith("*")), self.names(name)[0])
        return spoken(name)

    def indefinite(self, name: str) -> str:
        if translated := self._translated(name):
            return re.sub("[()*]", "", translated[0])
        if self.icon(name).names[name] != "one" or not self.book.is_english:
            return spoken(name)
        vowel = name.startswith(("a", "e", "i", "o", "u", "hour")) and not name.startswith(("ewe", "uni", "ufo"))
        return f"{'an' if vowel else 'a'} {spoken(name)}"

    def definite(self, name: str) -> str:
        """Always singular, so that one sentence pattern fits every picture."""
        if self.book.is_english and self.icon(name).names[name] == "many":
            return f"the picture of {spoken(name)}"
        return self.book.say("name_picture", word=self.said(name), thing=self.indefinite(name))

    def _translated(self, name: str) -> list[str]:
        """The phrasebook's names for a shipped picture. A user's own is named by its file, in any language."""
        if self.book.is_english or name in self.own:
            return []
        self.icon(name)  # An unknown picture has a better remedy than a missing translation.
        return self.book.entry("icons", name).split(", ")


def spoken(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")


@cache
def shipped_icons() -> dict[str, Icon]:
    """Where icons share a name, it belongs to the one that lists it earliest."""
    claims = []
    for line in (ASSETS / "icons.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            source, listed = line.split(":")
            names = {name.rstrip("*+"): {"*": "mass", "+": "many"}.get(name[-1], "one") for name in listed.split()}
            icon = Icon(source.rstrip("!"), names, only_noto=source.endswith("!"))
            claims += [(rank, name, icon) for rank, name in enumerate(names)]
    icons: dict[str, Icon] = {}
    for _, name, icon in sorted(claims, key=lambda claim: claim[0]):
        icons.setdefault(name, icon)
    return icons


def own_icons(folder: Path) -> dict[str, Icon]:
    """Each `NAME.svg` or `NAME.png` of a folder. `sofa,couch.svg` has two names."""
    icons = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in (".svg", ".png") and not path.name.startswith("."):
            stem = unicodedata.normalize("NFC", path.stem).lower()
            names = ["-".join(name.split()) for name in stem.split(",") if name.strip()]
            icons.update(dict.fromkeys(names, Icon(path, dict.fromkeys(names, "one"))))
    return icons


def text_names(text: str, language: str = ENGLISH) -> tuple[str, ...]:
    """Other ways to say what a piece of text is."""
    book = phrasebook(language)
    if text in map(str, range(len(book.numbers))):
        return (book.numbers[int(text)], f"number {text}" if book.is_english else book.say("name_number", text=text))
    if text in book.symbols:
        return tuple(book.symbols[text].split(", "))
    if not book.is_english:
        return (book.say("name_letter", text=text),) if len(text) == 1 and text.isalpha() else ()
    if text in _SYMBOLS:
        return _SYMBOLS[text]
    return (f"letter {text}",) if len(text) == 1 and text.isalpha() else ()


def homophones(word: str, language: str = ENGLISH) -> list[str]:
    groups = (group.split() for group in phrasebook(language).homophones.split(","))
    return next((group for group in groups if word.lower() in group), [])
