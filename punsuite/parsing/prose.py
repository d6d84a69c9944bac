"""Answers that a reply commits to in its own words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.conclusions import NO_VALUE, PHRASE, PUZZLE, conclusion
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.phrases import DELIMITED, answer_part, is_set_phrase, leading_phrase, lists_guesses
from punsuite.parsing.sentences import Sentence, quoted_spans

_ADVERB = r"(?:(?:most |very )?likely|probably|therefore|thus|then|clearly|simply|actually|indeed|definitely)"
_FIRM = rf"(?:is|are|(?:would|must|should|will|has to|seems to|appears to|is likely to)(?: {_ADVERB})? be|becomes)"
_UNSURE = r"(?:(?:could|might|may|can)(?: also| possibly| well)? be)"
_VERB = rf"(?:,? {_ADVERB},?)? (?:(?P<unsure>{_UNSURE})|{_FIRM})\b"
_ABOUT = (
    r"(?: (?:to|for|of|in|here|that|which|we|you|I|being|based|shown|\w{3,12}ed|fitting|matching)\b"
    r"(?:(?! (?:and|but|so|because) )[^.:;!?]){0,70}?)?"
)
_ANSWER = r"(?:answers?|solution|(?:my|best|final) (?:guess|choice))"
_FITS = r"(?:best |(?:most )?closely )?(?:match(?:es)?|fits|corresponds|comes to mind)\b"
_CUES = (
    (Rank.STATED, re.compile(rf"\b{_ANSWER}{_ABOUT}{_VERB}", re.I)),
    (
        Rank.STATED,
        re.compile(
            r"\b(?:I(?:['’]ll| will|['’]d| would)? (?:go with|choose|pick|settle on)|I(?:['’]m| am) going with"
            r"|answer(?= [\"“*]))",
            re.I,
        ),
    ),
    # However long the subject is, a quoted phrase after it is the answer.
    (
        Rank.STATED,
        re.compile(rf"\b{_ANSWER} (?:that|which|to|for) [^.:;!?]{{1,120}}? is(?= (?:{DELIMITED})\W*$)", re.I),
    ),
    (Rank.CONCLUDED, re.compile(rf"\bthe \w+(?: \w+)? (?:that|which) {_FITS}[^.:;!?]{{0,80}}?{_VERB}", re.I)),
    (Rank.NAMED, re.compile(rf"\b{PHRASE}{_ABOUT}{_VERB}", re.I)),
    (
        Rank.NAMED,
        re.compile(
            r"\b(?:rebus|puzzle|riddle|pun) (?:\w{2,9}ly |that )?(?:represents|stands for|spells(?: out)?)", re.I
        ),
    ),
    (Rank.CONCLUDED, re.compile(rf"\bthe (?:best|closest) (?:fit|match|reading|interpretation){_VERB}", re.I)),
    (Rank.GUESSED, re.compile(r"^(?:I(?:['’]d| would) (?:say|guess)(?! (?:that|it|this|the|so)\b)|That would be)")),
    (Rank.GUESSED, re.compile(r"^(?P<unsure>Could it be|Is it)(?= [\"“*])")),
    (Rank.GUESSED, re.compile(rf"\b[Tt]he \w+{_ABOUT} is (?:most )?(?:likely|probably)(?= [A-Z\"“'])")),
    (
        Rank.GUESSED,
        re.compile(
            r"^(?:It|This)(?: is|['’]s)(?= either )|\b(?:possibilities|(?:possible )?(?:answers|guesses))(?=:)", re.I
        ),
    ),
    (Rank.GUESSED, re.compile(rf"\b(?:one|a) (?:possibility|guess|candidate){_ABOUT}{_VERB}", re.I)),
    (
        Rank.GUESSED,
        re.compile(rf"(?:^|, |\bbut )(?:it|this|the {PUZZLE}) (?P<unsure>{_UNSURE})|^(?P<maybe>maybe|perhaps)\b", re.I),
    ),
    (
        Rank.CONCLUDED,
        re.compile(r"\bI(?: think| believe| guess|['’]d say| would say) (?:that )?(?:it|this)(?:['’]s| is)\b", re.I),
    ),
)
_HAS_CUE = re.compile(
    r"answer|solution|guess|choice|phrase|idiom|expression|saying|pun|proverb|word|rebus|puzzle|riddle|possib|candidate"
    r"| be\b|best|closest|match|fits|corresponds|to mind"
    r"|is it|either|likely|probably|maybe|perhaps|\bi\b"
)
_TRAILING_CUE = re.compile(
    rf"({DELIMITED}),? (?:which )?(?:{_FIRM}|(?P<unsure>{_UNSURE})|as) (?:the|my|our|an?) (?:\w{{1,12}} ){{0,2}}"
    r"(?:answer|solution|guess)\b"
)
_BARE_TRAILING_CUE = re.compile(
    r"(?:(?:So|Thus),? )?(?!Th(?:is|at) |Here |It |What )([^,]{1,60}) is (?:the|my) (?:\w+ )?"
    r"(?:answer|solution|phrase)(?: shown| here)?\W*$"
)
_LEAD_IN = re.compile(
    rf"[:,]?(?:\*\*)?(?: |$)(?:{_ADVERB},? |possibly |perhaps )?"
    r"(?:going to be |(?:just|(?:meant|supposed) to be) (?=[\"“*]))?"
    rf"(?:(?:the|an?) (?:[\w-]{{1,14}} ){{0,2}}?(?:{PHRASE}|word|term|name|title|letter|(?:town"
    rf"|city) of)[:,]? (?!of |that |for |(?<=pun )on ))?",
    re.IGNORECASE,
)
_NOT_BUT = re.compile(r"not [^,;]{1,60}?,? but (?:rather )?")
_DESCRIBED = re.compile(rf"(?:the|an?) (?:[\w-]{{1,14}} ){{1,4}}(?=(?:{DELIMITED})\W*(?:$| which| because| as ))")
# "The answer is that ship has sailed", as a reply's last words.
_MAY_OPEN_AN_IDIOM = re.compile(
    r"(?:that|of|written|to be|about|meant|a bit|quite|one of)\b(?!.*(?:image|picture|puzzle))"
)
_SET_ASIDE = re.compile(
    r"\b(?:if|whether|another|other|alternative|second|wrong|incorrect|not|n['’]t think|unless"
    r"|first|initial|thought|might say|hope|(?:key|clue|hint) to)"
    r" (?:[\w-]{1,12} ){0,2}$",
    re.IGNORECASE,
)
# "The answer is simple: x" and 'The answer is a play on words: "x"' remark on the answer before they give it.
_PREFACE = re.compile(
    r"(?:\w+ )?(?:simple|clear|easy|obvious|straightforward|this|the following): "
    rf"|(?!not )[a-z][^:\"“]{{1,80}}: (?=(?:{DELIMITED})\W*$)"
)
_COUNTERFACTUAL = re.compile(
    r"(?:If [^,]{0,80}\b(?:instead|not|swapped|reversed|flipped|different|other way|had been)|Had|Otherwise)\b"
    r".*\bwould be$"
)
_PRAISE = re.compile(
    r"(?:common|popular|helpful|useful|consistent|fun(?! in)|funny|clever|fitting|apt|familiar|well[- ]known|humorous)"
    r"(?:$| (?:in|with|among|for|to|here|as)\b)"
)
_REQUIREMENT = re.compile(r"(?:should|. ?must|..will) be an? |. could be an? |. might be an? ")
_PLURAL = re.compile(r"(?:answers|solutions)\b.* (?:are|be) $|(?:answers|guesses|possibilities): $", re.IGNORECASE)
_TENTATIVE = re.compile(r"\b(?:possible|potential|plausible|one) $", re.IGNORECASE)


def stated(parts: Sequence[Sentence], length: int) -> Iterator[Candidate]:
    """Every commitment in the sentences of a text of `length` characters."""
    for index, sentence in enumerate(parts):
        if len(sentence.text) > MAX_SENTENCE_CHARS:
            sentence = Sentence(sentence.text[-MAX_ANSWER_CHARS:], sentence.stop - MAX_ANSWER_CHARS, False, False)
        following = parts[index + 1 : index + 3]
        found = list(_cued(sentence, following, length)) if _HAS_CUE.search(sentence.text.lower()) else []
        yield from found
        if not found and (concluded := conclusion(sentence, following, length, only=len(parts) == 1)):
            yield concluded


def _cued(sentence: Sentence, following: Sequence[Sentence], length: int) -> Iterator[Candidate]:
    text = sentence.text
    if is_set_phrase(text):
        return
    for rank, pattern in _CUES:
        for cue in pattern.finditer(text):
            before = text[max(0, cue.start() - 40) : cue.start()]
            if _SET_ASIDE.search(before) or any(a < cue.start() < b for a, b in quoted_spans(text)):
                continue
            groups = cue.groupdict()
            unsure = bool(groups.get("unsure") or groups.get("maybe") or _TENTATIVE.search(before))
            unsure = unsure or bool(_COUNTERFACTUAL.match(text, 0, cue.end()))
            final = before.lower().endswith("final ") and rank == Rank.STATED
            firmness = Rank.GUESSED if unsure else Rank.MARKED if final else rank
            # "It could be a bee" describes the picture; only a quoted phrase or a list guesses at the answer.
            quoted_only = (rank == Rank.GUESSED and unsure) or bool(_REQUIREMENT.match(text, cue.end() - 9))
            if found := _value(sentence, cue.end(), following, length, firmness, quoted_only):
                yield replace(found, rank=Rank.REMARKED) if _looks_back(sentence, before, found) else found
    if trailing := _TRAILING_CUE.search(text) or _BARE_TRAILING_CUE.match(text):
        rank = Rank.GUESSED if trailing.groupdict().get("unsure") else Rank.STATED
        yield Candidate(answer_part(trailing[1], in_prose=True), "prose", rank, sentence.start + trailing.start())


def _looks_back(sentence: Sentence, before: str, found: Candidate) -> bool:
    """Whether the sentence seems to comment on an answer that the reply has already given."""
    if not sentence.start or not found.answer or re.search(DELIMITED, sentence.text):
        return False
    return before == "This " or (before == "The " and bool(_PRAISE.match(found.answer)))


def _value(
    sentence: Sentence, offset: int, following: Sequence[Sentence], length: int, rank: Rank, quoted_only: bool
) -> Candidate | None:
    lead_in = _LEAD_IN.match(sentence.text, offset)
    offset = lead_in.end() if lead_in else offset
    if sentence.text[offset:] == ".":
        return None
    if not sentence.text[offset:].strip(":*. "):
        if not following:
            return Candidate("", "prose", rank, sentence.stop, unfinished=True) if rank > Rank.NAMED else None
        if len(following) > 1 and following[0].listed and following[1].listed:
            return None
        sentence, offset = following[0], 0
    rest = sentence.text[offset : offset + MAX_ANSWER_CHARS]
    position = sentence.start + offset
    for preamble in (_PREFACE, _NOT_BUT, _DESCRIBED):
        if skipped := preamble.match(rest):
            rest = rest[skipped.end() :]
    several = _PLURAL.search(sentence.text[:offset][-90:]) and re.search(r" and |, ", rest)
    if (
        several
        or re.match(r"either\b.* or ", rest)
        or lists_guesses(rest, unsure=rank == Rank.GUESSED and not NO_VALUE.match(rest))
    ):
        return Candidate(None, "hedge", min(rank, Rank.GUESSED), position)
    quoted = leading_phrase(rest)
    answer = answer_part(rest, in_prose=True)
    if not quoted and (quoted_only or len(answer.split()) > 14):
        return None
    if not quoted and NO_VALUE.match(answer):
        if rank < Rank.STATED or following or not _MAY_OPEN_AN_IDIOM.match(answer) or len(answer.split()) > 7:
            return None
        rank = Rank.HINTED
    unfinished = sentence.stop == length and not quoted and not is_finished(rest) and rest.endswith(answer)
    return Candidate(answer, "guess" if rank == Rank.GUESSED else "prose", rank, position, unfinished)
