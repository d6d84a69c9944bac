r"""Answers that a reply marks as such: `Answer:`, `<answer>`, `\boxed{}` and triple braces."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from punsuite.languages import any_of
from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.declining import is_chatter
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS
from punsuite.parsing.phrases import is_explained
from punsuite.parsing.sentences import Sentence, quoted_spans

_OPEN_TAG = re.compile(r"<(final[_ ]?answer|answer|solution|phrase|conclusion)>|\[(answer)\](?!\()", re.IGNORECASE)
_BOX_OR_BRACES = re.compile(r"(?P<box>(?:\\|(?<![a-z]))(?:b?oxed|fbox) ?\{)|(?<![{\w])\{{2,8}(?!\{)")
_BRACE_RUN = re.compile(r"\{+|\}+|\n|(?<=[}\]])\. ")
_NEXT_GROUP = re.compile(r"[$ ]{0,2}(?:,|\+|,? ?or|and)?[$ ]{0,2}(?:\\boxed(?=\{)|(?=\{\{))")
_QUALIFIER = r"(?:(?:my|the|our|final|correct|short|best|likely|most|predicted|hidden|puzzle|rebus) ){0,3}"
_EMPHASIS = r"[*_]{0,3}"
_SEPARATOR = (
    rf"{_EMPHASIS}(?: \([^()]{{1,30}}\))? ?(?:[:：]|=>?|->|→|[-–—] )(?:{_EMPHASIS}(?= |$)|(?<=：)\*\*(?![^*]+\*\*))? ?"
)
_MAY_SEPARATE = re.compile(r"[:：=→–—-]")
_LABEL = re.compile(
    rf"(?:(?<![^\W_]){_QUALIFIER}(?:final_)?answer[\"']?|{any_of('labels')}|\b(?:antwort|resposta|risposta))"
    rf"{_SEPARATOR}",
    re.IGNORECASE,
)
_OTHER_LABEL = re.compile(
    rf"\W{{0,4}}{_QUALIFIER}(?:solution|phrase|pun|punchline|idiom|expression|guess|prediction|ans|final|choice|therefore|so)"
    rf"{_SEPARATOR}",
    re.IGNORECASE,
)
_HEADING = re.compile(rf"{_EMPHASIS}(?:{_QUALIFIER}answer|{any_of('labels')}){_EMPHASIS}", re.IGNORECASE)
_TABLE_ROW = re.compile(rf"\| ?{_HEADING.pattern} ?\| ?(?=[^|]+\|$)", re.IGNORECASE)
_NOT_THE_ANSWER = re.compile(
    r"\b(?:alternat\w{1,4}|another|other|wrong|incorrect|example|previous|second|of|for|behind|with|to"
    r"|format:?) \W{0,2}$",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(r"\W{0,4}(?:here(?:['’]s| is) )?(?:why|how(?! about)) [\w'’ ]{1,40}", re.IGNORECASE)
_STATEMENT = re.compile(r"(?:The|There|We|First|To|Let|In|Looking|From|This|I)\b\S*(?: \S+){4,}[.:]")
_TENTATIVE = re.compile(r"\b(?:possible|potential|tentative|initial|first) $", re.IGNORECASE)
_NEXT_FIELD = re.compile(
    rf"(?:[,;|]? |[，；])\W{{0,2}}"
    rf"(?:reasoning|reason|explanation|confidence|steps|{any_of('confidence')})\W{{0,2}}[:：]",
    re.IGNORECASE,
)


def enclosed(text: str) -> Iterator[Candidate]:
    """Answers in tags, boxes and braces. The values are raw."""
    for tag in _OPEN_TAG.finditer(text):
        name = (tag[1] or tag[2]).lower()
        inside = text[tag.end() : tag.end() + MAX_ANSWER_CHARS]
        closed = re.search(rf"[<\[]/{name}[>\]]", inside, re.IGNORECASE)
        value = inside[: closed.start() if closed else None]
        at_end = tag.end() + len(inside) == len(text)
        if closed or ("answer" in name and at_end and text[tag.start() - 1 : tag.start()] in ("", "\n", ">")):
            rank = Rank.MARKED if "answer" in name else Rank.STATED
            yield Candidate(value.strip(), "tag", rank, tag.end(), unfinished=not closed)
    yield from _bracketed(text)


def _bracketed(text: str) -> Iterator[Candidate]:
    position = 0
    while opening := _BOX_OR_BRACES.search(text, position):
        start = opening.end() - 1 if opening["box"] else opening.start()
        rule = "boxed" if opening["box"] else "braces"
        stop = group_end(text, start)
        if stop is None:
            position = opening.end()
            if len(text) - position < MAX_ANSWER_CHARS and (opening["box"] or "{" not in text[position:]):
                yield Candidate(text[position:], rule, Rank.MARKED, position, unfinished=True)
            continue
        position, choosing = stop, False
        # Groups in a row are one answer, or else a list of guesses. The last alone must not earn the credit.
        while (link := _NEXT_GROUP.match(text, position)) and (end := group_end(text, link.end())):
            if text[link.end() : end].strip("{}") != text[start:stop].strip("{}"):
                stop, choosing = end, choosing or "or" in link[0]
            position = end
        value = text[start + 1 : stop - 1] if opening["box"] else re.sub("[{}]", "", text[start:stop])
        yield Candidate(None if choosing else value.strip(), "hedge" if choosing else rule, Rank.MARKED, opening.end())


def group_end(text: str, start: int) -> int | None:
    """Where the braces that open at `start` close. Models miscount, so the line's last closing brace will do."""
    depth, last = 0, None
    for braces in _BRACE_RUN.finditer(text, start, start + MAX_SENTENCE_CHARS):
        run = braces[0]
        if run[0] == "{":
            depth += len(run)
        elif run[0] == "}":
            depth, last = depth - len(run), braces.end()
        if depth <= 0 or depth > 8 or (last and run[0] in ".\n"):
            break
    return last if depth <= 8 else None


def labelled(parts: Sequence[Sentence], length: int) -> Iterator[Candidate]:
    """Answers after a label, on its line or the next. The values are raw."""
    for index, sentence in enumerate(parts):
        label = find_label(sentence.text)
        if label is None:
            continue
        rank, offset = label
        value, start = sentence.text[offset:], sentence.start + offset
        if not value.strip("*_ "):
            if index + 1 == len(parts):
                yield Candidate("", "label", rank, start, unfinished=True)
                continue
            index += 1
            if parts[index].listed and index + 1 < len(parts) and parts[index + 1].listed:
                continue
            value, start = parts[index].text, parts[index].start
        elif sentence.text.startswith("|"):
            if index + 1 < len(parts) and re.match(r"\| ?:?-", parts[index + 1].text):
                continue  # the head of a column
            value = value.rstrip("| ")
        if rank == Rank.MARKED and _STATEMENT.fullmatch(value[:MAX_SENTENCE_CHARS]):
            # The label may head the reasoning, and then a later "the answer is" must be able to win.
            rank = Rank.STATED
        value, stop = _with_short_sentences(value, parts, index)
        unfinished = stop == length and not is_finished(value) and not is_explained(value)
        yield Candidate(_NEXT_FIELD.split(value[:MAX_SENTENCE_CHARS])[0], "label", rank, start, unfinished)


def find_label(sentence: str) -> tuple[Rank, int] | None:
    """How firm the sentence's answer label is, and where the value starts."""
    if _HEADING.fullmatch(sentence):
        return Rank.MARKED, len(sentence)
    if row := _TABLE_ROW.match(sentence):
        return Rank.MARKED, row.end()
    if not _MAY_SEPARATE.search(sentence):
        return None
    if other := _OTHER_LABEL.match(sentence):
        return Rank.NAMED, other.end()
    if not (label := _LABEL.search(sentence)) or _EXPLAINING.fullmatch(sentence, 0, label.start()):
        return None
    before = sentence[max(0, label.start() - 20) : label.start()]
    quotes = quoted_spans(sentence[: label.end() + 150])
    if _NOT_THE_ANSWER.search(before) or any(start < label.start() and label.end() < stop for start, stop in quotes):
        return None
    return Rank.GUESSED if _TENTATIVE.search(before) else Rank.MARKED, label.end()


def is_finished(value: str) -> bool:
    """Whether `value` shows its own end, should the reply have been cut right after it."""
    if value.endswith(('"', "**")):
        return value.count(value[-2:] if value[-1] == "*" else '"') % 2 == 0
    return value.endswith((".", "!", "?", "。", "！", "»", "」", "》", "）", "”", "}", ">", ")")) and not re.search(
        r"\d\.\Z", value[-2:]
    )


def _with_short_sentences(value: str, parts: Sequence[Sentence], index: int) -> tuple[str, int]:
    """Keep "Ready. Set. Go." whole."""
    stop = parts[index].stop
    rest = []
    for following in parts[index + 1 : index + 5]:
        if following.start != stop + 1 or following.alone or len(value.split()) > 2:
            break
        if not re.fullmatch(r"[\w'’]+(?: [\w'’]+)?[.!?]?", following.text[:40]) or is_chatter(following.text):
            break
        rest.append(following.text)
        stop = following.stop
    return " ".join([value, *rest]), stop
