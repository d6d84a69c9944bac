"""Read prose in languages other than English, by the phrases of their files in `punsuite/languages`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from punsuite.languages import ENGLISH, LANGUAGES, Language, language_code
from punsuite.languages.guessing import guess_language
from punsuite.normalise import tokens
from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.phrases import DELIMITED, answer_part, is_set_phrase, lists_guesses, tidy
from punsuite.parsing.sentences import Sentence

_RANKS = {
    "states": Rank.STATED,
    "names": Rank.NAMED,
    "concludes": Rank.CONCLUDED,
    "guesses": Rank.GUESSED,
    "hints": Rank.HINTED,
}
_RULES = {Rank.STATED: "prose", Rank.NAMED: "prose", Rank.GUESSED: "guess"}
_SLOT = re.compile(r" ?\{(answer|quoted)\} ?")
_PAUSE = r"\*{0,2} ?[:：,，]?(?:\*\*(?= |$))? ?"
_SOON_QUOTED = re.compile(rf"([^«\"“*'‘「《【,，،(（]{{0,30}}?)(?:{DELIMITED})")
_CLAUSE_END = re.compile(r"[,，،;；؛]")
_GLOSS = re.compile(r"(?<=\S) ?(?:[(（][^()（）]*[)）]?|——.*[，、].*)$")


class _Cue(NamedTuple):
    rank: Rank
    pattern: re.Pattern[str]
    quoted_only: bool


def languages_of(text: str, asked_in: str) -> tuple[Language, ...]:
    """The language of the question and that of the reply, where they are not English."""
    codes = dict.fromkeys((language_code(asked_in), guess_language(text)))
    return tuple(LANGUAGES[code] for code in codes if code in LANGUAGES and code != ENGLISH)


@cache
def _listed(language: Language, kind: str) -> str:
    return language.pattern("|".join(language.reading.get(kind) or ["(?!)"]))


def _has(language: Language, kind: str, text: str) -> bool:
    return bool(re.search(_listed(language, kind), text, re.IGNORECASE))


@cache
def _cues(language: Language, kind: str) -> list[_Cue]:
    cues = []
    lead_in = rf"(?P<lead_in>(?:{_listed(language, 'lead_ins')}{_PAUSE}){{0,3}})"
    for phrase in language.reading.get(kind, ()):
        before, slot, after = _SLOT.split(phrase if _SLOT.search(phrase) else f"{phrase} {{answer}}", maxsplit=1)
        pattern = rf"(?P<cue>{language.pattern(before)}){_PAUSE}{lead_in}(?![.。!])" if before else ""
        if after:
            unquoted = rf"{'' if before else '^'}[^«\"“*.,:،，：]{{1,60}}?"
            pattern += rf"(?P<value>{DELIMITED}|{unquoted}) ?(?:\([^()]{{1,60}}\) ?)?{language.pattern(after)}"
        cues.append(_Cue(_RANKS[kind], re.compile(pattern, re.IGNORECASE), slot == "quoted"))
    return cues


def committed(parts: Sequence[Sentence], length: int, languages: Sequence[Language]) -> Iterator[Candidate]:
    """Every commitment in the sentences of a text of `length` characters.

    Weak cues count only in `languages`, since the French "font" and the Spanish "sale" are English words too.
    """
    for index, sentence in enumerate(parts):
        if len(sentence.text) > MAX_SENTENCE_CHARS:
            continue
        for language in LANGUAGES.values():
            may_be_in_it = len(parts) == 1 if language.script == "Latin" else not sentence.text.isascii()
            for kind in _RANKS if language in languages else ["states"] if may_be_in_it else []:
                for cue in _cues(language, kind):
                    for found in cue.pattern.finditer(sentence.text):
                        if candidate := _candidate(language, cue, found, parts, index, length):
                            yield candidate


def _candidate(
    language: Language, cue: _Cue, found: re.Match[str], parts: Sequence[Sentence], index: int, length: int
) -> Candidate | None:
    sentence, groups = parts[index], found.groupdict()
    if _has(language, "negations", groups.get("cue") or "") or is_set_phrase(sentence.text):
        return None
    offset = found.start("value") if "value" in groups else found.end()
    value = groups.get("value") or sentence.text[offset : offset + MAX_ANSWER_CHARS]
    if not value.strip("*_ ") and index + 1 < len(parts) and sentence.text.rstrip("* ").endswith((":", "：")):
        sentence, offset, value = parts[index + 1], 0, parts[index + 1].text[:MAX_ANSWER_CHARS]
    quoted = _SOON_QUOTED.match(value)
    # "The answer is of course «x»" has words of its own before the quote.
    if quoted and length_in_words(quoted[1]) <= (4 if cue.rank >= Rank.NAMED else 0):
        if _has(language, "negations", quoted[1]) or re.match(r" ?\+", value[quoted.end() :]):
            return None
        offset, value = offset + quoted.end(1), value[quoted.end(1) :]
    else:
        quoted = None
    position = sentence.start + offset
    answer = answer_part(value, in_prose=True) if quoted else trimmed(answer_part(value), [language])
    if lists_guesses(value) or (not quoted and cue.rank == Rank.GUESSED and _has(language, "alternatives", answer)):
        return Candidate(None, "hedge", min(cue.rank, Rank.GUESSED), position)
    if quoted:
        return Candidate(answer, _RULES.get(cue.rank, "conclusion"), cue.rank, position)
    if cue.rank < Rank.NAMED:
        answer = tidy(_CLAUSE_END.split(answer)[0])
    is_announced = bool(groups.get("lead_in")) or (cue.rank == Rank.CONCLUDED and not sentence.listed)
    is_whole_reply = len(parts) == 1 and not found.start()
    most_words = 12 if cue.rank >= Rank.NAMED else 6 if is_announced else 2 if is_whole_reply else 0
    if cue.quoted_only or not 0 < length_in_words(answer) <= most_words or _has(language, "puzzle_words", answer):
        return None
    unfinished = sentence.stop == length and "value" not in groups and not is_finished(value) and value.endswith(answer)
    rank = cue.rank if cue.rank >= Rank.NAMED else Rank.HINTED
    return Candidate(answer, _RULES.get(cue.rank, "conclusion"), rank, position, unfinished)


def length_in_words(text: str) -> int:
    """Two Chinese characters count as a word."""
    found = tokens(text)
    characters = sum(len(token) == 1 and token > "\u2e7f" for token in found)
    return len(found) - characters // 2


def trimmed(answer: str, languages: Sequence[Language]) -> str:
    """`answer` without the words that introduce it, and the explanation or the gloss after it."""
    for language in languages:
        if introduced := re.match(rf"(?:{_listed(language, 'lead_ins')}{_PAUSE})+(?={DELIMITED})", answer, re.I):
            answer = answer_part(answer[introduced.end() :], in_prose=True)
        pause = "[,،;]? " if language.spaced else "(?:[，,；; ]|——)"
        more = r"(?=.\S+ \S)" if language.spaced else ""
        answer = re.split(rf"(?<=\S){pause}{_listed(language, 'explains')}{more}", answer, maxsplit=1, flags=re.I)[0]
        answer = tidy(_GLOSS.sub("", answer))
    return answer


def is_small_talk(sentence: str, languages: Sequence[Language]) -> bool:
    """A greeting, an apology, a lead-in or a heading."""
    return len(sentence) < 160 and any(
        re.fullmatch(rf"(?:\W{{0,4}}{_listed(language, 'chatter')}){{1,3}}\W*", sentence, re.IGNORECASE)
        for language in languages
    )


def is_sentence(text: str, languages: Sequence[Language]) -> bool:
    """Whether a line that stands where an answer might is a statement about the picture instead."""
    return any(length_in_words(text) > 6 or _has(language, "links", text) for language in languages)


def without_subject(answer: str, question: str, languages: Sequence[Language]) -> str:
    """Asked which animal is shown, "El animal es un gato" gives "un gato"."""
    for language in languages:
        known = {*tokens(question), *language.common_words.split(), *language.articles}
        for link in reversed(list(re.finditer(_listed(language, "links"), answer, re.IGNORECASE))):
            subject, rest = answer[: link.start()], tidy(answer[link.end() :])
            said = tokens(subject)
            repeats_question = 2 * sum(token in known for token in said) >= len(said)
            if rest and repeats_question and not _has(language, "negations", answer[: link.end() + 5]):
                return trimmed(rest, [language])
    return answer
