"""What differs between languages, read from one YAML file for each. docs/languages.md describes the files.

The files in this folder ship with punsuite. Those in `$PUNSUITE_LANGUAGES` add to them, or take their place.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from punsuite.errors import InputError
from punsuite.storage import digest

ENGLISH = "en"
_SHIPPED = Path(__file__).resolve().parent
_SAFE_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, eq=False)
class Language:
    """One file's keys. `code` is its name without `.yaml`, and `version` a digest of its content."""

    code: str
    names: Sequence[str] = ()
    script: str = "Latin"
    spaced: bool = True
    tokenizer: str = "intl"
    common_words: str = ""
    own_letters: str = ""
    convert: str = ""
    replace: Mapping[str, str] = field(default_factory=dict)
    keep: str = ""
    articles: Sequence[str] = ()
    attached_articles: Sequence[str] = ()
    ampersand: str = ""
    reading: Mapping[str, Sequence[str]] = field(default_factory=dict)
    instructions: Mapping[str, str] = field(default_factory=dict)
    version: str = ""
    shipped: bool = True

    def fold(self, text: str) -> str:
        """`text` in one of the spellings that the language treats as the same, such as simplified Chinese."""
        if self.convert and not text.isascii():
            text = "".join(_convert(self.convert, part) for part in re.split("([\0\ud800-\udfff])", text))
        for letters, plain in self.replace.items():
            text = text.translate(dict.fromkeys(map(ord, letters), plain))
        return text

    def translate(self, text: str) -> str:
        """`text` with each of our English instructions in this language."""
        english = LANGUAGES[ENGLISH].instructions
        for key in sorted(english.keys() & self.instructions.keys(), key=lambda key: -len(english[key])):
            text = text.replace(english[key], self.instructions[key])
        return text

    def without_fillers(self, answer: str) -> str:
        """`answer` without the words that only lead up to it, such as "on voit" or "一只"."""
        filler = self.pattern("|".join(self.reading.get("fillers") or ["(?!)"]))
        return re.sub(rf"^(?:{filler}[ ,，]?){{1,8}}", "", answer, flags=re.IGNORECASE)

    def pattern(self, phrase: str) -> str:
        """A phrase of `reading` as a regular expression, which matches whole words if the language has spaces."""
        phrase = phrase.replace("'", "['’]").replace("…", r"[^.,:;!?«\"“*。，：،]{0,50}?")
        return rf"(?<![^\W_])(?:{phrase})(?![^\W_])" if self.spaced else f"(?:{phrase})"


def _convert(configuration: str, text: str) -> str:
    # OpenCC stops at a NUL, and cannot encode a lone surrogate.
    return _converter(configuration).convert(text) if text.isprintable() or len(text) > 1 else text


@cache
def _converter(configuration: str) -> Any:
    import opencc

    return opencc.OpenCC(configuration)


def _read(path: Path) -> Language:
    try:
        keys = yaml.load(path.read_bytes(), _SAFE_LOADER)
        found = Language(path.stem.lower(), **keys, version=digest(keys, 6), shipped=path.parent == _SHIPPED)
        if not found.shipped:
            _check(found)
    except (OSError, yaml.YAMLError, TypeError, AttributeError, re.error, RecursionError) as error:
        raise InputError(f"{path} is not a language file ({error}); docs/languages.md describes them") from error
    return found


def _check(found: Language) -> None:
    lists = {"names": found.names, "articles": found.articles, "attached_articles": found.attached_articles}
    for key, texts in {**lists, **found.reading, "instructions": list(found.instructions.values())}.items():
        if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
            raise TypeError(f"`{key}` must be a list of texts; quote words such as no and yes")
    for phrases in found.reading.values():
        for phrase in phrases:
            re.compile(found.pattern(phrase))


def _paths() -> list[Path]:
    own = os.environ.get("PUNSUITE_LANGUAGES")
    if own and not Path(own).expanduser().is_dir():
        raise InputError(f"PUNSUITE_LANGUAGES names {own}, which is not a folder")
    return [*sorted(_SHIPPED.glob("*.yaml")), *(sorted(Path(own).expanduser().glob("*.yaml")) if own else ())]


LANGUAGES: Mapping[str, Language] = {found.code: found for found in map(_read, _paths())}


@cache
def language_code(name: str) -> str:
    """`zh-CN`, `Chinese` and `中文` give `zh`."""
    code = re.split(r"[-_ ]", name.strip().casefold())[0]
    return next((each.code for each in LANGUAGES.values() if code in map(str.casefold, each.names)), code)


@cache
def language(name: str) -> Language:
    """The language with this code or name. One that has no file folds nothing, and gets the English instructions."""
    code = language_code(name)
    return LANGUAGES.get(code) or Language(code)


def any_of(kind: str) -> str:
    """A regular expression for the phrases of this `kind` in every language, since a reply may be in any of them."""
    listed = [each.pattern("|".join(each.reading[kind])) for each in LANGUAGES.values() if each.reading.get(kind)]
    # The phrases' own groups would renumber those of the pattern that they go into.
    return re.sub(r"(?<!\\)\((?!\?)", "(?:", f"(?i:{'|'.join(listed) or '(?!)'})")
