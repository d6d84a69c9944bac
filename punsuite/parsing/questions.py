"""Shorten a full-sentence reply to a closed question by removing what it repeats of the question."""

from __future__ import annotations

import re

from punsuite.normalise import words
from punsuite.parsing.phrases import DELIMITED, answer_part, tidy

_OPEN = re.compile(r"\b(?:phrase|idiom|expression|saying|pun|rebus|puzzle|solution|answer)\b", re.IGNORECASE)
_FRAME = frozenset(
    words(
        "the a an this that these those in on of at image picture photo drawing here shown depicted pictured written"
        " displayed drawn visible word words letter letters text main object thing icon"
    )
)
_PRONOUNS = frozenset(("it", "they", "there", "this", "that", "these", "i"))
_RELATIONS = frozenset(
    words("above below over under inside in on top bottom left right of to before after between behind beside around")
)
_LINK = re.compile(
    r"(?:['’]s| (?:can see|is|are|appears? to be|seems? to be|looks? like|sounds? like|shows?|depicts?|features"
    r"|contains|says"
    r"|reads|spells?|makes?|means|see|appears?|sits?|stands? for|represents?))"
    r"(?: (?:located|positioned|placed|written|printed|shown|drawn|called|arranged|situated))?:? "
)
_PASSIVE = re.compile(r"(.{1,60}?) (?:is|are|can be) (?:shown|depicted|pictured|visible|seen|written|displayed)\b(.*)")
_IN_THE_IMAGE = re.compile(r"(?:^In (?:the|this) (?:image|picture), |,? in (?:the|this) (?:image|picture)\W*$)")
_ENUMERATION = re.compile(rf"(?:{DELIMITED})(?:(?:,? and |, | )(?:{DELIMITED})){{1,12}}\.?")
_COMPARED_WITH = re.compile(r"\b(?:relative to|in relation to|compared (?:to|with)|with respect to)\b")


def question_in(prompt: str) -> str:
    """The last question that `prompt` asks, or an empty string."""
    end = prompt.rfind("?")
    return re.split(r"\n|(?<=[.?!]) (?=[A-Z])", prompt[max(0, end - 400) : end + 1])[-1]


def is_closed(question: str) -> bool:
    """Whether the question asks about one detail, rather than for the solution."""
    return bool(question) and not _OPEN.search(question)


def is_enumeration(text: str) -> bool:
    """Whether `text` is quoted parts that belong together, as in `"MAN" and "BOARD"`."""
    return len(text) < 300 and bool(_ENUMERATION.fullmatch(text))


def short_answer(sentence: str, question: str) -> str | None:
    """ "The animal is a bee." gives "a bee" if the question asks about an animal. None if no rule fits."""
    if not question or len(sentence) > 300:
        return None
    sentence = _IN_THE_IMAGE.sub("", sentence.replace("**", ""))
    asked = set(words(question))
    passive = None if question.lower().startswith(("where", "how is")) else _PASSIVE.match(sentence)
    if passive and set(words(passive[2])) <= asked | _FRAME and not set(words(passive[1])) <= asked | _FRAME:
        return _named(passive[1])
    for link in _LINK.finditer(sentence):
        subject, rest = set(words(sentence[: link.start()])), sentence[link.end() :]
        if _restates(subject, asked, question) and rest and not re.match(r"not?\b", rest):
            return without_landmark(_named(rest), question)
    return None


def _restates(subject: set[str], asked: set[str], question: str) -> bool:
    # "BOARD is above MAN" does not say where MAN is in the same words, so its "above" must not be taken.
    topic = set(words(_COMPARED_WITH.split(question)[0]))
    if not is_closed(question):
        # "It's a small world" and "Time is money" are answers as they stand.
        return subject <= _FRAME | {"hidden"} and bool(subject & {"image", "picture", "word"})
    return bool(subject) and subject <= topic | _FRAME | _PRONOUNS and subject != {"a"}


def _named(text: str) -> str:
    text = re.sub(r"^[Tt]he (?:words?|letters?|number|text) (?=[\"“'A-Z\d])", "", text)
    return tidy(text) if is_enumeration(text) else answer_part(text, in_prose=True)


def without_landmark(answer: str, question: str) -> str:
    """ "above the word BOARD" gives "above", and "three cats" gives "three"."""
    if " or " in question or _LINK.search(answer):
        return answer
    if not re.search(r"\b(?:where|how|position|relative)\b", question, re.IGNORECASE):
        return answer
    kept, asked = answer.split(), set(words(question))
    while len(kept) > 1 and (last := set(words(kept[-1]))) <= asked | _FRAME and not last & _RELATIONS:
        kept.pop()
    return tidy(" ".join(kept))
