"""Read prose in languages other than English, by the phrases of their files in `punsuite/languages`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from punsuite.languages import ENGLISH, LANGUAGES, Language, language_code
from punsuite.languages.guessing import guess_language
from punsuite.normalise import tokens, words
from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.declining import gives_up, refuses
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.phrases import DELIMITED, answer_part, is_set_phrase, length_in_words, lists_guesses, tidy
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
_QUOTE = re.compile(DELIMITED)
_RESULT = re.compile(r"(?:->|[→←=:：…]) ?([^\W\d][^=→←>+,，،:：…]{0,40})$")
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


def _any_has(languages: Sequence[Language], kind: str, text: str) -> bool:
    return any(_has(language, kind, text) for language in languages)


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
        following = parts[index + 1] if index + 1 < len(parts) else None
        for language in LANGUAGES.values():
            may_be_in_it = len(parts) == 1 if language.script == "Latin" else not sentence.text.isascii()
            for kind in _RANKS if language in languages else ["states"] if may_be_in_it else []:
                for cue in _cues(language, kind):
                    for found in cue.pattern.finditer(sentence.text):
                        if candidate := _CueMatch(language, cue, found, sentence, following, length).candidate():
                            yield candidate
        if languages and not sentence.listed:
            yield from _uncued(sentence, languages)
    if languages and len(parts) > 1 and _is_headline(parts[0], parts[1], languages):
        yield Candidate(answer_part(parts[0].text), "first_line", Rank.REMARKED, parts[0].start)


def _is_headline(first: Sentence, second: Sentence, languages: Sequence[Language]) -> bool:
    """A few words that are followed by a list or a sentence, however short those are."""
    text = first.text.rstrip("* ")
    if first.listed or length_in_words(text) > 4 or text.startswith("#") or text.endswith(tuple(":：!！?？؟")):
        return False
    if (
        refuses(text)
        or gives_up(text)
        or _any_has(languages, "links", text)
        or _any_has(languages, "puzzle_words", text)
    ):
        return False
    return first.text.startswith("**") if second.listed else _any_has(languages, "links", second.text)


def _uncued(sentence: Sentence, languages: Sequence[Language]) -> Iterator[Candidate]:
    """Where no phrase fits, an answer is likeliest in bold, after a closing arrow or colon, or in the last quote."""
    text = _GLOSS.sub("", sentence.text.rstrip(".。"))
    if length_in_words(text) < 5 or refuses(text) or gives_up(text):
        return
    quotes = list(_QUOTE.finditer(text))
    last = next((quote for quote in reversed(quotes) if quote[0].startswith("**")), quotes[-1] if quotes else None)
    if last and (
        last[0].rstrip("*").endswith((":", "：")) or (len(quotes) > 1 and lists_guesses(text[quotes[-2].start() :]))
    ):
        last = None
    if result := _RESULT.search(text) or last:
        start = result.start(result.lastindex or 0)
        if not _any_has(languages, "negations", text[:start][-25:]):
            rank = Rank.HINTED if result[0].startswith("**") else Rank.REMARKED
            yield Candidate(answer_part(text[start:], in_prose=True), "conclusion", rank, sentence.start + start)


class _CueMatch(NamedTuple):
    """One cue in one `sentence` of a reply of `length` characters."""

    language: Language
    cue: _Cue
    found: re.Match[str]
    sentence: Sentence
    following: Sentence | None
    length: int

    def candidate(self) -> Candidate | None:
        language, rank = self.language, self.cue.rank
        if _has(language, "negations", self._group("cue")) or is_set_phrase(self.sentence.text):
            return None
        value, position = self._value()
        quoted = _SOON_QUOTED.match(value)
        # "The answer is of course «x»" has words of its own before the quote.
        if not quoted or length_in_words(quoted[1]) > (4 if rank >= Rank.NAMED else 2 if rank == Rank.CONCLUDED else 0):
            return None if self.cue.quoted_only else self._unquoted(value, position)
        if _has(language, "negations", quoted[1]) or re.match(r" ?\+", value[quoted.end() :]):
            return None
        value, position = value[quoted.end(1) :], position + quoted.end(1)
        if lists_guesses(value):
            return Candidate(None, "hedge", min(rank, Rank.GUESSED), position)
        return Candidate(answer_part(value, in_prose=True), _RULES.get(rank, "conclusion"), rank, position)

    def _group(self, name: str) -> str:
        return self.found.groupdict().get(name) or ""

    def _value(self) -> tuple[str, int]:
        """The text that starts with the answer, and its place in the reply."""
        if self._group("value"):
            return self.found["value"], self.sentence.start + self.found.start("value")
        rest = self.sentence.text[self.found.end() : self.found.end() + MAX_ANSWER_CHARS]
        if self.following and not rest.strip("*_ ") and self.sentence.text.rstrip("* ").endswith((":", "：")):
            return self.following.text[:MAX_ANSWER_CHARS], self.following.start
        return rest, self.sentence.start + self.found.end()

    def _unquoted(self, value: str, position: int) -> Candidate | None:
        rank, answer = self.cue.rank, trimmed(answer_part(value), [self.language])
        if rank == Rank.GUESSED and _has(self.language, "alternatives", answer):
            return Candidate(None, "hedge", rank, position)
        rule = _RULES.get(rank, "conclusion")
        if rank < Rank.NAMED:
            answer = tidy(_CLAUSE_END.split(answer)[0])
            if not self._is_weak_cue_meant(answer):
                return None
            rank = Rank.HINTED if rank > Rank.HINTED or self._group("lead_in") else Rank.REMARKED
        if not 0 < length_in_words(answer) <= 12 or _has(self.language, "puzzle_words", answer):
            return None
        ends_reply = self.sentence.stop == self.length and not self._group("value") and value.endswith(answer)
        return Candidate(answer, rule, rank, position, ends_reply and not is_finished(value))

    def _is_weak_cue_meant(self, answer: str) -> bool:
        """A short reply may be a proverb that holds the cue, as "El tiempo es oro" does."""
        text, said = self.sentence.text, words(answer, self.language.code)
        if length_in_words(answer) > 6 or self.sentence.listed or refuses(text) or gives_up(text):
            return False
        if self._group("lead_in"):
            return True
        if self.cue.rank == Rank.HINTED and _QUOTE.search(text):
            return False
        # In "«x», that is, y" the words after the cue only say what the quoted answer means.
        if _has(self.language, "explains", self._group("cue")) and _QUOTE.search(text, 0, self.found.start()):
            return False
        if self.sentence.start or self.following or length_in_words(text) > 8 or "+" in text:
            return self.cue.rank > Rank.HINTED or not self.following
        opens_clause = not self.found.start() or (
            length_in_words(text) > 5 and _CLAUSE_END.search(text, 0, self.found.start())
        )
        is_one_word = (self.language.spaced or self.found.start() > 0) and len(
            [word for word in said if word not in self.language.articles]
        ) == 1
        return bool(opens_clause) and (is_one_word or self.cue.rank > Rank.HINTED)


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


def is_quoted(answer: str, text: str) -> bool:
    """What stands between quotation marks is meant whole, though it may read like an answer with its explanation."""
    return not _GLOSS.search(answer) and any(f"{left}{answer}{right}" in text for left, right in ("“”", "«»", "「」"))


def without_doubt(answer: str, languages: Sequence[Language]) -> str | None:
    """`answer` without a closing "I think" or "but I am not sure". None for "I see a sun, but I can't solve it"."""
    for pause in _CLAUSE_END.finditer(answer):
        before, after = answer[: pause.start()], answer[pause.end() :].strip()
        if any(re.fullmatch(_listed(language, "afterthoughts"), after, re.IGNORECASE) for language in languages):
            return tidy(before)
        if gives_up(after):
            return None if _any_has(languages, "links", before) else tidy(before)
    return answer


def is_small_talk(sentence: str, languages: Sequence[Language]) -> bool:
    """A greeting, an apology, a lead-in or a heading."""
    return len(sentence) < 160 and any(
        re.fullmatch(rf"(?:\W{{0,4}}{_listed(language, 'chatter')}){{1,3}}\W*", sentence, re.IGNORECASE)
        for language in languages
    )


def standing_alone(
    found: Iterable[Candidate], parts: Sequence[Sentence], languages: Sequence[Language]
) -> Iterator[Candidate]:
    """Those of the answers that the layout points to which are no sentences about the picture in these languages."""
    for candidate in found:
        if not languages or candidate.rule == "bold":
            yield candidate
            continue
        line = next(part for part in parts if part.start == candidate.position)
        text = trimmed(tidy(line.text), languages)
        if text.endswith(("?", "？", "؟")):
            continue
        if length_in_words(text) <= 6 and not _any_has(languages, "links", text):
            # An exclamation that opens a paragraph is seldom the answer.
            yield candidate if line.alone else replace(candidate, rank=Rank.HINTED)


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
