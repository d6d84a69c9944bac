"""Answers that only the layout of a reply points to: a reply of a few words, a headline, a last line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.declining import gives_up, is_chatter, refuses
from punsuite.parsing.markers import find_label, is_finished
from punsuite.parsing.phrases import answer_part, leading_phrase, length_in_words, tidy
from punsuite.parsing.sentences import Sentence
from punsuite.parsing.steps import is_heading

_DESCRIPTION = re.compile(
    r"(?:in |looking at |based on )?th(?:e|is) (?:\w+ )?(?:image|picture|puzzle|rebus|photo|drawing|illustration)"
    r"(?:,| (?:shows|is|features|depicts|contains|has|consists|displays|appears|seems|presents|includes)\b)",
    re.IGNORECASE,
)
_CONFIDENCE = re.compile(r"\W{0,3}\d{1,3} ?%\W{0,3}")
_CLAUSE = re.compile(
    r"\b(?:is|are|was|has|have|shows?|sits?|appears?|looks?|sounds?|stands|represents?|means|reads|says|seems?)\b"
    r"|\btogether,? (?:\w+ )?(?:give|make|form|spell)s?\b"
    r"|^(?:I|we|there|it|this|that|they|first|next|then|step|wait)\b|[:：+=]",
    re.IGNORECASE,
)


def is_description(text: str) -> bool:
    """Whether `text` talks about the picture instead of naming something."""
    return bool(_DESCRIPTION.match(text))


def laid_out(parts: Sequence[Sentence], length: int) -> Iterator[Candidate]:
    """The candidates in a reply of several sentences."""
    parts = [part for part in parts if not is_chatter(part.text) and not is_heading(part.text)]
    if len(parts) > 1 and _CONFIDENCE.fullmatch(parts[-1].text):
        parts.pop()
    if not parts:
        return
    first, last = parts[0], parts[-1]
    if not first.listed and is_phrase(first.text, 10 if first.alone else 6):
        # The first of several short lines is an item of a list, or a note on the picture.
        in_list = len(parts) > 1 and is_phrase(parts[1].text, 4) and tidy(parts[1].text) != tidy(first.text)
        if not in_list:
            unfinished = first.stop == length and not is_finished(first.text)
            yield Candidate(answer_part(first.text), "first_line", Rank.LEADING, first.start, unfinished)
    if len(parts) > 1 and last.alone and not last.listed and is_phrase(last.text, 8):
        emphasised = leading_phrase(last.text) is not None
        if emphasised or not is_phrase(parts[-2].text, 4):
            unfinished = last.stop == length and not emphasised
            rank = Rank.CONCLUDED if emphasised else Rank.HINTED
            yield Candidate(answer_part(last.text), "last_line", rank, last.start, unfinished)
    bold = {found[1] for part in parts for found in re.finditer(r"\*\*([^*:]{1,80})\*\*(?!:)", part.text)}
    if len(bold) == 1 and f"**{(phrase := bold.pop())}**" in last.text and not last.listed:
        yield Candidate(tidy(phrase), "bold", Rank.HINTED, last.start)


def is_phrase(text: str, most_words: int) -> bool:
    if len(text) > 200 or text.rstrip("*").endswith((":", "：")) or find_label(text) or gives_up(text) or refuses(text):
        return False
    phrase = answer_part(text)
    if not any(char.isalnum() for char in phrase) or length_in_words(phrase) > most_words or is_description(phrase):
        return False
    return tidy(leading_phrase(text) or "") == tidy(text) or not _CLAUSE.search(phrase)
