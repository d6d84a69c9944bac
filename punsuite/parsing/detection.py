"""Whether a reply says that there is a pun, where it gives no plain yes or no."""

from __future__ import annotations

import re

from punsuite.languages import any_of
from punsuite.parsing.limits import MAX_SENTENCE_CHARS

_PUN = r"(?:[\w-]{1,20} ){0,3}?puns?\b"
_HOLDS = r"(?:is|['’]s|are|be|contains?|holds?|has|have|uses?|makes?|shows?|features?|depicts?|represents?|see)"
_DENIES = re.compile(
    rf"\b(?:no|non|without)[ _-]{_PUN}|\bnonpun\b|\bno wordplay\b"
    rf"|(?:\bnot|n['’]t|\bcannot)[ _](?:[\w-]{{1,20}}[ _]){{0,3}}{_PUN}"
    rf"|(?:\bnothing|\bdoubt|(?:\bnot|n['’]t) (?:think|believe))\b(?<!no doubt)[^,;:]{{0,60}}? {_HOLDS} {_PUN}"
    rf"|(?:\b|_)pun\W{{1,5}}(?:false|no|0)\b|^\W*false\W*$|{any_of('has_no_pun')}",
    re.IGNORECASE,
)
_ASSERTS = re.compile(
    rf"(?:\b|(?<=\w)(?=['’])){_HOLDS} {_PUN}|(?:^|:)\W{{0,5}}(?:an? )?(?:visual )?pun(?: meme)?\W*$"
    rf"|(?:\b|_)pun\W{{1,5}}(?:true|yes|1)\b|^\W*true\W*$|{any_of('has_pun')}",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(
    rf"[?？؟]|\b(?:whether|if|might|may|could|maybe|perhaps|unsure|not sure|or not|or no)\b|{any_of('whether')}",
    re.IGNORECASE,
)


def pun_verdict(text: str) -> str | None:
    """`yes` for "Pun" or "This is a pun", `no` for "It holds no pun". None unless all such sentences agree."""
    sentences = (part[:MAX_SENTENCE_CHARS].replace("*", "") for part in re.split(r"(?<=[.!?。！？؟\n])", text))
    verdicts = {_verdict(sentence) for sentence in sentences if not _UNDECIDED.search(sentence)} - {None}
    return verdicts.pop() if len(verdicts) == 1 else None


def opening_verdict(text: str) -> str | None:
    """The verdict of the first sentence, if that is finished. Later ones of a cut reply may only weigh the matter."""
    first = re.match(r"[^.!?。！？؟\n]*[.!。！\n]", text)
    return pun_verdict(first[0]) if first else None


def _verdict(sentence: str) -> str | None:
    return "no" if _DENIES.search(sentence) else "yes" if _ASSERTS.search(sentence) else None
