"""Cut text into sentences, keeping each one's place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_BULLET = re.compile(r"(?:> ?){0,3}(?:#{1,6} |(?:[-*+•–]|\*{0,2}\d{1,2}[.)]\*{0,2}) (?=\S)){0,2}")
_STOP = re.compile(r"""[.!?؟](?P<closers>["'”’»*_)}]{0,5}) (?=\S)|[。！？] ?(?=[^”"」*])""")
_QUOTED = re.compile(
    r'"[^"\n]{1,150}"|“[^“”\n]{1,150}”|«[^«»\n]{1,150}»|\*\*[^*\n]{1,60}[^*\n.:!?]\*\*|\{[^{}\n]{1,100}\}'
)
_ABBREVIATION = re.compile(r"(?:\b(?:Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|Prof|Capt|Lt|Sgt|vs|approx|cf|e\.g|i\.e|Fig)|\.\.)\Z")
_INITIAL = re.compile(r"\b[A-Z]\Z")
_OPENER = re.compile(
    r"(?:The|This|That|These|It|Its|They|There|An?|I|We|So|Then|Next|Thus|Hence|Therefore|Together|Answer|Final|When"
    r"|If|In|On|But|However|Because|Since|Now|Both|Combin\w{1,3}|Put\w{0,4}|Add\w{0,3}|Read\w{0,3}|Option)\b(?!\.)|[*\"“]"
)


class Sentence(NamedTuple):
    """`listed`: its line is a list item. `alone`: it has its line to itself."""

    text: str
    start: int
    listed: bool
    alone: bool

    @property
    def stop(self) -> int:
        return self.start + len(self.text)


def sentences(text: str) -> list[Sentence]:
    """The sentences of evenly spaced `text`, without bullets, heading marks and code fences."""
    found: list[Sentence] = []
    offset = 0
    for line in text.split("\n"):
        if line and not re.fullmatch(r"```[\w+-]{0,12}|[-*_=]{3,80}|\$\$|\\[\[\]]", line):
            bullet = _BULLET.match(line)
            indent = bullet.end() if bullet else 0
            listed = bool(line[:indent].strip("#> "))
            spans = list(_spans(line, indent))
            found += (Sentence(line[a:b], offset + a, listed, len(spans) == 1) for a, b in spans if a < b)
        offset += len(line) + 1
    return found


def quoted_spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _QUOTED.finditer(text) if found[0][0] in '"“']


def _spans(line: str, start: int) -> Iterator[tuple[int, int]]:
    quotes = _QUOTED.finditer(line)
    quote = next(quotes, None)
    for stop in _STOP.finditer(line, start):
        while quote and quote.end() < stop.end():
            quote = next(quotes, None)
        if (quote and quote.start() < stop.start()) or not _ends_sentence(line, stop):
            continue
        yield start, stop.start() + len(stop[0].rstrip())
        start = stop.end()
    yield start, len(line)


def _ends_sentence(line: str, stop: re.Match[str]) -> bool:
    before, following = line[max(0, stop.start() - 8) : stop.start()], line[stop.end() : stop.end() + 12]
    plain_stop = stop[0] == ". "
    if not plain_stop:
        return not (following[0].islower() or following[0] in "(+=")
    if _ABBREVIATION.search(before):
        return False
    if _INITIAL.search(before) and not (before[:-1].endswith("letter ") and following[1:2] != "."):
        return bool(_OPENER.match(following))
    return True
