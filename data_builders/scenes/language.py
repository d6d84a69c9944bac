"""Read spec files: `[ID:] ANSWER[; ALIAS...] | SCENE [| FLAGS]`, one pun a line."""

from __future__ import annotations

import codecs
import difflib
import random
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from punsuite.data_builders.scenes.aliases import with_determiners
from punsuite.data_builders.scenes.devices import NUMBERS, devices
from punsuite.data_builders.scenes.tree import Node, Pun, SceneError, letters
from punsuite.errors import InputError
from punsuite.languages import ENGLISH
from punsuite.normalise import answer_key
from punsuite.records import split_id

FLAGS = ("mini", "no-twin")
_MAX_TOKENS = 120
_ID = re.compile(r"\s*([A-Za-z][A-Za-z0-9_-]*[0-9])\s*:(?!\d)")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|“[^”]*”|[(),+~=:|]|[^\s(),+~=:|"“]+|["“]')
_PUNCTUATION = frozenset('(),+~=:|"“')
# For each device with settings: how it is written, and its least and greatest number of arguments.
_USAGE = {
    "times": ("times(4, PART)", 2, 2),
    "scramble": ("scramble(WORD) or scramble(WORD, ORDER)", 1, 2),
    "missing": ('missing(WORD, "W_RD")', 2, 2),
    "minus": ("minus(PART, LETTERS)", 2, 2),
    "swap": ("swap(PART, OLD, NEW)", 3, 3),
    "between": ("between(PART, BOTH_SIDES) or between(PART, LEFT, RIGHT)", 2, 3),
}


def read_puns(path: Path, language: str = ENGLISH) -> list[Pun]:
    if not path.is_file():
        raise InputError(f"{path}: no such spec file")
    content = path.read_bytes()
    try:
        text = content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None
    return parse_puns(text, str(path), language)


def parse_puns(text: str, origin: str = "specs", language: str = ENGLISH) -> list[Pun]:
    """A pun without an id is numbered by its place in the file."""
    puns: list[Pun] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text)), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            puns.append(_pun(line, f"m{len(puns) + 1:05d}", f"{origin}, line {number}", language))
    if not puns:
        raise InputError(f"{origin}: no puns; write one a line, such as `man overboard | over(MAN, BOARD)`")
    seen: dict[str, Pun] = {}
    for pun in puns:
        # Ids name files, and some file systems ignore case.
        if (first := seen.setdefault(pun.id.casefold(), pun)) is not pun:
            raise pun.error(f"the id is already used at {first.origin}")
    return puns


def _pun(line: str, default_id: str, origin: str, language: str) -> Pun:
    named = _ID.match(line)
    head, bar, rest = line[named.end() if named else 0 :].partition("|")
    answers = tuple(dict.fromkeys(" ".join(form.split()) for form in head.split(";") if form.strip()))
    if not bar or not answers:
        raise InputError(f"{origin}: expected `ANSWER | SCENE`, but found {line.strip()[:60]!r}")
    forms = with_determiners(answers) if language == ENGLISH else answers
    pun = Pun(named[1] if named else default_id, forms, Node("row"), origin=origin, language=language)
    try:
        if any(unicodedata.category(char) == "Cc" for form in answers for char in form):
            raise SceneError("an answer has a control character in it")
        if split_id(pun.id)[1]:
            raise SceneError("an id cannot end in _pN, which marks a prompt wording")
        tokens = _Tokens(rest)
        by_sound, idiom = tokens.take("~"), tokens.take("=")
        scene = _row(tokens)
        flags = _flags(tokens)
    except SceneError as error:
        raise pun.error(error) from None
    return replace(pun, scene=Node("sound", pun.answer, (scene,)) if by_sound else scene, idiom=idiom, flags=flags)


class _Tokens:
    def __init__(self, text: str) -> None:
        self.left: list[str] = _TOKEN.findall(text)
        if len(self.left) > _MAX_TOKENS:
            raise SceneError("the scene is too long to fit in a picture")

    def take(self, token: str) -> bool:
        found = self.left[:1] == [token]
        del self.left[: int(found)]
        return found

    def unexpected(self, wanted: str) -> SceneError:
        if self.left[:1] in (['"'], ["“"]):
            return SceneError("a quotation mark is not closed")
        return SceneError(f"expected {wanted}, but found {repr(self.left[0]) if self.left else 'the end of the line'}")

    def close(self) -> None:
        if not self.take(")"):
            raise self.unexpected("')'")

    def term(self, wanted: str) -> tuple[str, bool]:
        """The next name or text, and whether it was quoted."""
        if not self.left or self.left[0] in _PUNCTUATION:
            raise self.unexpected(wanted)
        token = self.left.pop(0)
        if token[0] not in '"“':
            return token, False
        if not (text := re.sub(r"\\(.)", r"\1", token[1:-1]).strip()):
            raise SceneError("a quoted text is empty")
        return text, True


def _flags(tokens: _Tokens) -> frozenset[str]:
    if tokens.left and not tokens.take("|"):
        raise tokens.unexpected("'+' between parts (quote a text that has spaces)")
    flags = frozenset(tokens.left) - {","}
    if unknown := sorted(flags - set(FLAGS)):
        raise SceneError(f"unknown flag {unknown[0]!r}; the flags are {', '.join(FLAGS)}")
    return flags


def _row(tokens: _Tokens) -> Node:
    parts = [_part(tokens)]
    while tokens.take("+"):
        parts.append(_part(tokens))
    return parts[0] if len(parts) == 1 else Node("row", parts=tuple(parts))


def _part(tokens: _Tokens) -> Node:
    node = _atom(tokens)
    while kind := "meaning" if tokens.take("=") else "sound" if tokens.take("~") else "":
        node = Node(kind, tokens.term("what the part is read as")[0], (node,))
    return node


def _atom(tokens: _Tokens) -> Node:
    if tokens.take("("):
        node = _row(tokens)
        tokens.close()
        return node
    name, quoted = tokens.term("a word, a picture or a device")
    if quoted:
        return Node("text", name)
    word = tokens.term("the word that the device is read as")[0] if tokens.take(":") else ""
    if tokens.take("("):
        arguments = [_row(tokens)]
        while tokens.take(","):
            arguments.append(_row(tokens))
        tokens.close()
        return _device(name, word, arguments)
    if word:
        raise tokens.unexpected("'('")
    return Node("icon" if name[0].islower() else "word", name)


def _device(name: str, word: str, arguments: list[Node]) -> Node:
    if name not in devices():
        close = difflib.get_close_matches(name.lower(), devices(), n=3)
        raise SceneError(f"unknown device {name!r}; try {', '.join(close or sorted(devices()))}")
    device = devices()[name]
    usage, least, most = _USAGE.get(name, (f"{name}(PART, PART)", 2, 2) if device.roles else (f"{name}(PART)", 1, 1))
    if not least <= len(arguments) <= most:
        raise SceneError(f"write {usage}")
    if device.roles:
        if any(other.bare == arguments[0].bare for other in arguments[1:]):
            raise SceneError(f"the parts of {name}() are the same, so no question could tell them apart; use times()")
        return Node(name, word, tuple(arguments))
    part, *settings = reversed(arguments) if name == "times" else arguments
    if device.kind in ("colour", "count", "size", "choice", "place"):
        inner = [
            node.kind for node in part.walk() if node.kind in devices() and devices()[node.kind].kind == device.kind
        ]
        if inner:
            raise SceneError(f"{name}() cannot hold {inner[0]}(): a part has only one {device.kind}")
    if not all(setting.is_text for setting in settings):
        raise SceneError(f"write {usage}, with letters in capitals or in quotes")
    if device.text_only and not part.bare.is_text:
        raise SceneError(f"{name}() works on letters, so it takes a text and nothing else")
    if device.text_only and device.kind not in ("weight", "effect") and len(letters(part.bare.value)) < 2:
        raise SceneError(f"{name}() needs at least two letters")
    return Node(name, word, (part,), _settings(name, part.bare.value, [setting.value for setting in settings]))


def _settings(name: str, text: str, given: list[str]) -> tuple[str, ...]:
    if name == "times" and given[0] not in map(str, range(2, len(NUMBERS))):
        raise SceneError(f"times() counts from 2 to {len(NUMBERS) - 1}, as in times(4, GIVE)")
    if name == "scramble":
        order = given[0] if given else _shuffled(text)
        if order == text or sorted(letters(order)) != sorted(letters(text)):
            raise SceneError(f"{order} is not another order of the letters of {text}")
        return (order,)
    if name == "missing":
        shown, whole = letters(given[0]), letters(text)
        fits = len(shown) == len(whole) and all(a in (b, "_") for a, b in zip(shown, whole, strict=True))
        if not fits or "_" not in shown or set(shown) == {"_"}:
            raise SceneError(f"{given[0]} is not {text} with _ in place of some letters")
    return tuple(given)


def _shuffled(text: str) -> str:
    """An order that is neither the word nor its reverse. Only `random()` is the same in every Python version."""
    chance = random.Random(answer_key(text))
    for _ in range(50):
        order = "".join(sorted(letters(text), key=lambda _: chance.random()))
        if order not in (text, text[::-1]) and order[0] != text[0]:
            break
    return order
