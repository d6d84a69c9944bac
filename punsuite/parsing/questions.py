"""Shorten a full-sentence reply to a closed question by removing what it repeats of the question."""

from __future__ import annotations

import re

from punsuite.languages import any_of
from punsuite.normalise import words
from punsuite.parsing.phrases import DELIMITED, answer_part, tidy

_OPEN = re.compile(r"\b(?:phrase|idiom|expression|saying|pun|rebus|puzzle|solution|answer)\b", re.IGNORECASE)
_ABOUT_SOLVING = re.compile(rf"\b(?:rebus|puzzle|pun|word or phrase)\b|{any_of('puzzle_words')}", re.IGNORECASE)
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
    r"|reads?|spells?|makes?|means|see|appears?|sits?|stands? for|represents?))"
    r"(?: (?:located|positioned|placed|written|printed|shown|drawn|called|colou?red|repeated|arranged|situated))?:? "
)
_PASSIVE = re.compile(r"(.{1,60}?) (?:is|are|can be) (?:shown|depicted|pictured|visible|seen|written|displayed)\b(.*)")
_ENDS_IN_A_QUOTE = re.compile(r"""(?![^"“]*(?:\bnot|n['’]t)\b)(?:[^\s"“]+ ){4,}["“]([^"“”]+)["”]\.?""")
_IN_THE_IMAGE = re.compile(r"(?:^In (?:the|this) (?:image|picture), |,? in (?:the|this) (?:image|picture)\W*$)")
_ENUMERATION = re.compile(rf"(?:{DELIMITED})(?:(?:,? and |, | )(?:{DELIMITED})){{1,12}}\.?")
_KIND_OF_THING = re.compile(
    r"^(?:[Tt]he (?:words?|letters?|number|text|symbol) (?=[\"“'A-Z\d]|\S\W*$)"
    r"|(?:[Aa]n?|[Tt]he) (?:[\w-]{1,12} ){0,2}(?:picture|image|drawing|illustration|icon|photo|cartoon) of )"
)
_COMPARED_WITH = re.compile(r"\b(?:relative to|in relation to|compared (?:to|with)|with respect to)\b")


def question_in(prompt: str) -> str:
    """The last question in `prompt`, or an empty string. A prompt about the whole puzzle asks for its solution."""
    if _ABOUT_SOLVING.search(prompt):
        return "What is the solution?"
    end = max(map(prompt.rfind, "?？؟"))
    return re.split(r"\n|(?<=[.?!]) (?=[A-Z])", prompt[max(0, end - 400) : end + 1])[-1]


def is_closed(question: str) -> bool:
    """Whether the question asks about one detail, rather than for the solution."""
    return bool(question) and not _OPEN.search(question)


def is_enumeration(text: str) -> bool:
    """Whether `text` is quoted parts that belong together, as in `"MAN" and "BOARD"`."""
    return len(text) < 300 and bool(_ENUMERATION.fullmatch(text))


def short_answer(sentence: str, question: str) -> str | None:
    """Asked about an animal, "The animal is a bee." gives "a bee". None if no rule fits."""
    if not question or len(sentence) > 300:
        return None
    sentence = _IN_THE_IMAGE.sub("", sentence.replace("**", ""))
    asked = set(words(question))
    passive = None if question.lower().startswith(("where", "how is")) else _PASSIVE.match(sentence)
    if passive and set(words(passive[2])) <= asked | _FRAME:
        thing = _named(passive[1])
        if (len(thing) == 1 and thing not in question.split()) or not set(words(thing)) <= asked | _FRAME:
            return thing
    for link in _LINK.finditer(sentence):
        subject, rest = set(words(sentence[: link.start()])), sentence[link.end() :]
        if _restates(subject, asked, question) and rest and not re.match(r"not?\b", rest):
            return without_landmark(_named(rest), question)
    quoted = _ENDS_IN_A_QUOTE.fullmatch(sentence)
    return tidy(quoted[1]) if quoted and not is_closed(question) else None


def _restates(subject: set[str], asked: set[str], question: str) -> bool:
    # "BOARD is above MAN" does not say where MAN is in the same words, so its "above" must not be taken.
    topic = set(words(_COMPARED_WITH.split(question)[0]))
    if not is_closed(question):
        # "It's a small world" and "Time is money" are answers as they stand.
        return subject <= _FRAME | {"hidden"} and bool(subject & {"image", "picture", "word"})
    return bool(subject) and subject <= topic | _FRAME | _PRONOUNS and subject != {"a"}


def without_kind(text: str) -> str:
    """Drop "a drawing of" and "the word" from before the thing that is named."""
    return _KIND_OF_THING.sub("", text) if not _LINK.search(text) else text


def _named(text: str) -> str:
    text = _KIND_OF_THING.sub("", text)
    return tidy(text) if is_enumeration(text) else answer_part(text, in_prose=True)


def without_landmark(answer: str, question: str) -> str:
    """Drop the closing words that repeat the question, as in "above the word BOARD" and "three cats"."""
    if " or " in question or _LINK.search(answer):
        return answer
    if not re.search(r"\b(?:where|how|position|relative)\b", question, re.IGNORECASE):
        return answer
    kept, asked = re.sub(r" (?:the|an?) (?:picture|drawing|image) of ", " ", answer).split(), set(words(question))
    while len(kept) > 1 and (last := set(words(kept[-1]))) <= asked | _FRAME and not last & _RELATIONS:
        kept.pop()
    return tidy(" ".join(kept).removesuffix(" of") if len(kept) < len(answer.split()) else answer)
