"""Multiple-choice letters, and yes or no."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

from punsuite.languages import any_of
from punsuite.normalise import same_answer, words
from punsuite.parsing.limits import MAX_SENTENCE_CHARS
from punsuite.parsing.numbers import is_uncertain, notation_key, numbers_in, same_quantity
from punsuite.parsing.phrases import answer_part, tidy
from punsuite.parsing.sentences import Sentence

_LETTER = re.compile(
    r"(?<!\w)[(\[]([A-Za-z])[)\]]|\b(?i:option|choice|answer|letter(?= [A-Z] is (?:the )?(?:correct"
    r"|right)(?! (?:above|below|beside|next|of|in|on|under|over)\b)))[: ]{1,2}\**([A-Z])\b"
    r"|\*\*([A-Z])[.)]?\*\*|(?:^|(?<=[ *]))([A-Z])\)|^\**([A-Z])(?:[.:,]|\W*$| [-–—] | (?=is |because |seems |fits ))"
    r"|\b(?:it is|it['’]s|It is|It['’]s|be|choose|pick|select|with|say|[Ss]o|[Tt]herefore,?|or) ([A-Z])(?=[.,!;]|$"
    r"| because| or )|\b(?:think|believe)(?: that)? ([A-Z])(?= is (?:the )?(?:correct|right|best)\b)"
)
_LEADING_LETTER = re.compile(
    r"(?i:(?:option|choice|letter) )?[*\"'(\[{]{0,4}([A-Z](?=$|[^\w'’ -]| [-–—(\"“]| (?:because|as|since|is|which)\b)"
    r"|[B-HJ-Z](?= )|[a-z](?=\W*$|[).\]]))"
)
_LETTER_IN_OTHER_LANGUAGES = re.compile(rf"(?i:{any_of('option_words')}) ?[*(（]{{0,3}}([A-Z])(?![A-Za-zÀ-ž'’])")
_DENIED_IN_OTHER_LANGUAGES = re.compile(any_of("negations"), re.IGNORECASE)
_SEVERAL = re.compile(
    r"\b[A-Z]\)?\**(?:,|,? or|,? and| ?/) ?(?:option |maybe )?\**\(?[A-Z]\b(?!['’]| [a-z]{1,9} [a-z])"
)
_OPTIONS_LISTED = re.compile(r"\(?A\) [^(),.;]{1,100} \(?B\) [^(),.;]{1,100} \(?C\) ")
_REJECTED_BEFORE = re.compile(
    r"(?:\bnot|n['’]t|rather than|unlike|rules? out|eliminate|neither|nor)(?: be)? (?:option )?\W{0,3}$", re.I
)
_REJECTED_AFTER = re.compile(
    r"[^.;()]{0,40}?(?:\b(?:is|are|does|do|would|can)(?: ?not|n['’]t)\b|\b(?:wrong|incorrect|unrelated|unlikely)\b)"
)
_DISMISSED = re.compile(
    r"[*\"')\]}]{0,4} (?:is|seems|looks|does|would|can)(?: ?not|n?['’]t|(?: be| \w+ly)? (?:wrong|incorrect|unlikely))\b"
)
_CONCEDED = re.compile(r"\b(?:(?:al)?though|while) \W{0,3}$", re.IGNORECASE)
_ENDORSED = re.compile(r"\b(?:correct|best|right one|fits|matches|so|therefore|thus|choose|pick|go with)\b", re.I)
# "The phrase in the picture is (B) ...", after which a reply may go through the other options.
_STATED = re.compile(r"\bis(?: most likely| probably)?:? \W{0,3}\([A-Z]\)")
_NONE_OF_THEM = re.compile(r"\bnone of the\b|\bnot (?:listed|among|one of)\b|not match any", re.IGNORECASE)
_YES = rf"yes|yeah|yep|true|correct|affirmative|{any_of('yes')}"
_NO = rf"no|nope|false|incorrect|negative|{any_of('no')}"
_LEADING_VERDICT = re.compile(
    rf"\W{{0,4}}(?:(?:well|so|therefore|hmm|ok|okay),? )?(?:({_YES})|({_NO}))(?=\W*$|[*\"]{{0,2}}(?:[,.!:;\n，。！،]"
    rf"| ?[-–—(] ?\W| [-–—(]|—)"
    r"| (?:it|the|this|there|they|that|because|I)\b)",
    re.IGNORECASE,
)
_VERDICT = re.compile(r"(?:[,:] |\b(?:so|say|is|be|think) )\W{0,2}(yes|no)(?=\W*$|[*\"]{0,2}[,;])", re.IGNORECASE)
_BOTH_VERDICTS = re.compile(r"\byes ?(?:or|and|/) ?no\b|\bno ?(?:or|/) ?yes\b|\btrue or false\b", re.IGNORECASE)


def letters_for(options: Sequence[str]) -> str:
    return string.ascii_uppercase[: len(options) or 8]


def choice_of(value: str, options: Sequence[str]) -> str | None:
    """The letter that a committed answer names, by the letter or by the whole text of one option."""
    if _OPTIONS_LISTED.match(value):
        return None
    letters = letters_for(options)
    bare = tidy(value)
    if len(bare) <= 3 and (narrow := tidy(unicodedata.normalize("NFKC", bare))) in tuple(letters):
        return narrow
    leading = None if names_several(value[:24]) else _LEADING_LETTER.match(value) or _only_letter(value)
    stands = leading and leading[1].upper() in letters and not _DISMISSED.match(value, leading.end())
    letter = leading[1].upper() if leading and stands else None
    if exact := _only(options, lambda option: option.strip() == value.strip().removesuffix(".")):
        return exact
    if letter and re.match(r"\W{0,3}[A-Z]\)", value):
        return letter
    if len(bare) == 1 and bare.upper() in letters and not any(same_answer(bare, option) for option in options):
        return bare.upper()
    for candidate in (bare, answer_part(value, in_prose=True)):
        # "maze" and "a maze" are the same answer, so where both are options the exact words decide.
        for same in (_same_words, _same_answer, same_quantity):
            if named := _only(options, partial(same, candidate)):
                return named
    return letter


def _only_letter(text: str) -> re.Match[str] | None:
    """The letter of "la opción C" or "选C", unless the text denies something or has another."""
    found = _LETTER_IN_OTHER_LANGUAGES.search(text)
    if not found or _DENIED_IN_OTHER_LANGUAGES.search(text):
        return None
    return found if set(re.findall(r"(?<=[^A-Za-z])[A-H](?![A-Za-zÀ-ž'’])", text)) <= {found[1]} else None


def _only(options: Sequence[str], matches: Callable[[str], bool]) -> str | None:
    named = [letter for letter, option in zip(letters_for(options), options, strict=False) if matches(option)]
    return named[0] if len(named) == 1 else None


def _same_words(first: str, second: str) -> bool:
    return words(first) == words(second) != [] and _same_answer(first, second)


def _same_answer(first: str, second: str) -> bool:
    """Signs and points are punctuation to `same_answer`, which would take -5 and 1.5 for 5 and 15."""
    if re.search(r"\d", first + second):
        return notation_key(first) == notation_key(second)
    return same_answer(first, second)


def names_several(text: str) -> bool:
    return bool(_SEVERAL.search(text))


def choice_in(parts: Sequence[Sentence], options: Sequence[str]) -> str | None:
    """The one option that the sentences favour, where none is called the answer."""
    letters = letters_for(options)
    named: dict[str, None] = {}
    endorsed = None
    for part in parts:
        text = part.text[:MAX_SENTENCE_CHARS]
        text = re.sub(r"\([A-Z](?:, (?:or |and )?[A-Z]){2,9}\)", "", text)
        here = [] if names_several(text) else [letter for letter in _unrejected(text) if letter in letters]
        named.update(dict.fromkeys(here))
        opens_with_it = part is parts[0] and _STATED.search(text)
        if len(set(here)) == 1 and (opens_with_it or _ENDORSED.search(text)):
            endorsed = here[0]
    if named:
        return endorsed or (next(iter(named)) if len(named) == 1 else None)
    if any(re.search(r"\d", option) for option in options):
        return _quantity_named(parts[-1].text, options)
    return _option_named(" ".join(part.text for part in parts)[-MAX_SENTENCE_CHARS:], options)


def _quantity_named(sentence: str, options: Sequence[str]) -> str | None:
    """The option that equals the number with which the reply ends."""
    result = re.split(r"=|≈", sentence)[-1]
    found = numbers_in(result)
    if len(found) != 1 or is_uncertain(result) or _NONE_OF_THEM.search(sentence) or " not " in result:
        return None
    return _only(options, partial(same_quantity, found[0]))


def _unrejected(text: str) -> list[str]:
    kept = [
        found
        for found in _LETTER.finditer(text)
        if not _REJECTED_BEFORE.search(text[max(0, found.start() - 24) : found.start()])
        and not _REJECTED_AFTER.match(text, found.end())
    ]
    if not _LETTER.search(text) and (other := _only_letter(text)):
        return [other[1]]
    favoured = [found for found in kept if not _CONCEDED.search(text[max(0, found.start() - 24) : found.start()])]
    return [found[found.lastindex or 0].upper() for found in favoured or kept]


def _option_named(text: str, options: Sequence[str]) -> str | None:
    """The only option that is spelled out. "blue moon" inside "once in a blue moon" does not count."""
    if _NONE_OF_THEM.search(text):
        return None
    spoken = f" {' '.join(words(text))} "
    named = []
    for letter, option in sorted(zip(letters_for(options), options, strict=False), key=lambda pair: -len(pair[1])):
        phrase = f" {' '.join(words(option))} "
        if phrase.strip() and phrase in spoken:
            # Reading a word off the picture is no choice.
            if not re.search(rf"(?:not|isnt|shows the word)(?: an?| the)?{re.escape(phrase)}", spoken):
                named.append(letter)
            spoken = spoken.replace(phrase, " | ")
    return named[0] if len(named) == 1 else None


def verdict_of(value: str) -> str | None:
    """The yes or no that `value` starts with. "No doubt" and "Nothing" are neither."""
    found = None if _BOTH_VERDICTS.search(value[:30]) else _LEADING_VERDICT.match(value[:200])
    return found and ("yes" if found[1] else "no")


def verdict_in(parts: Sequence[Sentence]) -> str | None:
    """The verdict that opens the reply, else the only one that its sentences give."""
    texts = [part.text[:MAX_SENTENCE_CHARS] for part in parts if not _BOTH_VERDICTS.search(part.text)]
    if texts and (opening := verdict_of(texts[0])):
        return opening
    given = {verdict_of(text) for text in texts} | {found.lower() for text in texts for found in _VERDICT.findall(text)}
    given.discard(None)
    return given.pop() if len(given) == 1 else None
