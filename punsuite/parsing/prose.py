"""Answers that a reply commits to in its own words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from punsuite.parsing.finding import Finding, Rank
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.phrases import DELIMITED, answer_part, is_set_phrase, leading_phrase, lists_guesses
from punsuite.parsing.sentences import Sentence, quoted_spans

_ADVERB = r"(?:(?:most |very )?likely|probably|therefore|thus|then|clearly|simply|actually|indeed|definitely|just)"
_FIRM = rf"(?:is|are|(?:would|must|should|will|has to|seems to|appears to|is likely to)(?: {_ADVERB})? be|becomes)"
_UNSURE = r"(?:(?:could|might|may|can)(?: also| possibly| well)? be)"
_VERB = rf"(?:,? {_ADVERB},?)? (?:(?P<unsure>{_UNSURE})|{_FIRM})\b"
_PHRASE = r"(?:phrase|idiom|expression|saying|pun|punchline|proverb|(?:hidden|compound|resulting|final|intended) word)"
_PUZZLE = r"(?:rebus|puzzle|riddle|(?:visual )?pun|image|picture)"
_ABOUT = (
    r"(?: (?:to|for|of|in|here|that|which|we|you|I|being|based|shown|\w{3,12}ed|fitting|matching)\b"
    r"(?:(?! (?:and|but|so|because) )[^.:;!?]){0,70}?)?"
)
_STANDS_FOR = (
    r"(?:represents?|stands? for|spells?(?: out)?|depicts?|conveys?|illustrates?|suggests?|reads?(?: as)?|means)"
)
_CUES = (
    (Rank.STATED, re.compile(rf"\b(?:answers?|solution|(?:my|best|final) (?:guess|choice)){_ABOUT}{_VERB}", re.I)),
    (
        Rank.STATED,
        re.compile(r"\b(?:I(?:['’]ll| will|['’]d| would)? (?:go with|choose|pick|settle on)|answer(?= [\"“*]))", re.I),
    ),
    (Rank.NAMED, re.compile(rf"\b{_PHRASE}{_ABOUT}{_VERB}", re.I)),
    (
        Rank.NAMED,
        re.compile(r"\b(?:rebus|puzzle|riddle|pun) (?:\w{2,9}ly )?(?:represents|stands for|spells(?: out)?)", re.I),
    ),
    (Rank.GUESSED, re.compile(rf"\b(?:one|a) (?:possibility|guess|candidate){_ABOUT}{_VERB}", re.I)),
    (
        Rank.GUESSED,
        re.compile(
            rf"(?:^|, |\bbut )(?:it|this|the {_PUZZLE}) (?P<unsure>{_UNSURE})|^(?P<maybe>maybe|perhaps)\b", re.I
        ),
    ),
    (
        Rank.CONCLUDED,
        re.compile(r"\bI(?: think| believe| guess|['’]d say| would say) (?:that )?(?:it|this)(?:['’]s| is)\b", re.I),
    ),
)
_HAS_CUE = re.compile(
    r"answer|solution|guess|choice|phrase|idiom|expression|saying|pun|proverb|word|rebus|puzzle|riddle|possib|candidate"
    r"| be\b|maybe|perhaps|\bi\b"
)
_TRAILING_CUE = re.compile(
    rf"({DELIMITED}),? (?:which )?(?:{_FIRM}|(?P<unsure>{_UNSURE})|as) (?:the|my|our|an?) (?:\w{{1,12}} ){{0,2}}"
    r"(?:answer|solution|guess)\b"
)
_BARE_TRAILING_CUE = re.compile(
    r"(?:(?:So|Thus),? )?(?!Th(?:is|at) |Here |It |What )([^,]{1,60}) is (?:the|my) (?:\w+ )?answer\W*$"
)
_LEAD_IN = re.compile(
    rf"[:,]?(?:\*\*)?(?: |$)(?:{_ADVERB},? |possibly |perhaps )?"
    rf"(?:(?:the|an?) (?:[\w-]{{1,14}} ){{0,2}}?(?:{_PHRASE}|word|term|name|title|letter|(?:town|city) of)[:,]? (?!of |that |for ))?",
    re.IGNORECASE,
)
_DESCRIBED = re.compile(rf"(?:the|an?) (?:[\w-]{{1,14}} ){{1,4}}(?=(?:{DELIMITED})\W*(?:$| which| because| as ))")
# What follows "the answer is" when the reply talks about the answer without giving it.
_NO_VALUE = re.compile(
    r"(?:not|also|often|usually|commonly|typically|related|based|derived|formed|made (?:up )?(?:of|from|by)|hidden in"
    r"|used|written|shown|spelled|found|represented|associated|connected|supposed|meant|asking|likely|unclear|unknown"
    r"|obvious|correct|incorrect|as follows|that|something|someone|to be|about|because|obtained|created|depicted|being"
    r"|similar|less|more (?:likely|of)|possible|of|up the|sense|it clear|open to|either"
    r"|placed|located|printed|displayed|a bit|quite|very|one of|an? (?:visual|clever|common|popular|well-known))\b"
    r"(?! (?:my cup|so fast|on your life))"
    r"|(?:an?|the) (?:\w+ ){0,2}(?:play on|pun|combination|reference|word|phrase|name|type of|idiom|clue|hint|term"
    r"|representation|homophone|metaphor|rebus)(?: |$)(?!(?:to the wise|in edge))|.*\b(?:category|related to|that \w+s"
    r"|(?:in|of|on|from|with) (?:the|this) (?:image|puzzle))\b|(?:an?|the) \w+ (?:that|with a|which|known|named)\b"
)
_SET_ASIDE = re.compile(
    r"\b(?:if|whether|another|other|alternative|second|wrong|incorrect|not|n['’]t think|unless|first|initial|thought)"
    r" (?:[\w-]{1,12} ){0,2}$",
    re.IGNORECASE,
)
_REQUIREMENT = re.compile(r"(?:should|. ?must|..will) be an? |. could be an? |. might be an? ")
_TENTATIVE = re.compile(r"\b(?:possible|potential|plausible|one) $", re.IGNORECASE)
_CONCLUDING = re.compile(
    r"\b(?:together|combin\w{1,6}|so|thus|therefore|hence|altogether|overall|finally|in conclusion|putting|read aloud"
    rf"|actually|th(?:is|e) {_PUZZLE} (?:\w{{2,9}}ly )?{_STANDS_FOR})\b|^(?:this|it|that)(?:['’]s| is)? |\+",
    re.IGNORECASE,
)
_YIELDS = (
    rf"(?:{_STANDS_FOR}|mak(?:es?|ing)|form(?:s|ing)?|giv(?:es?|ing)(?: us| you)?|gets?|creat(?:es?|ing)|yields?"
    r"|interpreted as|becomes?|representing|suggesting|spelling|sounds? like|leads? to|results? in|we have|arrive at)"
)
_NAMING = rf"(?:the|an?) (?:[\w-]{{1,14}} ){{0,2}}?{_PHRASE}"
_QUOTED_RESULT = re.compile(
    rf"(?:(?P<named>\b{_NAMING})|(?<!which )\b(?:is|it['’]s)|\b(?!means){_YIELDS}(?: the (?:word|name|term))?|=|→|->"
    rf"|\b(?:play|pun) on(?: the word)?|\b(?:so|hence|thus))[:,]? (?P<value>{DELIMITED})(?! ?\+)",
    re.IGNORECASE,
)
_BARE_RESULT = re.compile(
    r"(?:\b(?:makes?|forms?|gives?(?: us)?|spells?(?: out)?|(?:we|you) get|reads?(?: as)?|stands? for|represents?"
    rf"|so it(?: is|['’]s))|=|→|->):? (?:{_NAMING}:? |the word )?(?P<value>(?=\D)[\w'’ -]{{1,50}})[.!]?$",
    re.IGNORECASE,
)


def stated(parts: Sequence[Sentence], length: int) -> Iterator[Finding]:
    """Every commitment in the sentences of a text of `length` characters."""
    for index, sentence in enumerate(parts):
        if len(sentence.text) > MAX_SENTENCE_CHARS:
            sentence = Sentence(sentence.text[-MAX_ANSWER_CHARS:], sentence.stop - MAX_ANSWER_CHARS, False, False)
        following = parts[index + 1 : index + 3]
        found = list(_cued(sentence, following, length)) if _HAS_CUE.search(sentence.text.lower()) else []
        yield from found or _concluded(sentence, following, length, only=len(parts) == 1)


def _cued(sentence: Sentence, following: Sequence[Sentence], length: int) -> Iterator[Finding]:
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
            final = before.lower().endswith("final ") and rank == Rank.STATED
            firmness = Rank.GUESSED if unsure else Rank.MARKED if final else rank
            # "It could be a bee" describes the picture; only a quoted phrase or a list guesses at the answer.
            quoted_only = (rank == Rank.GUESSED and unsure) or bool(_REQUIREMENT.match(text, cue.end() - 9))
            if found := _value(sentence, cue.end(), following, length, firmness, quoted_only):
                yield found
    if trailing := _TRAILING_CUE.search(text) or _BARE_TRAILING_CUE.match(text):
        rank = Rank.GUESSED if trailing.groupdict().get("unsure") else Rank.STATED
        yield Finding(answer_part(trailing[1], in_prose=True), "prose", rank, sentence.start + trailing.start())


def _value(
    sentence: Sentence, offset: int, following: Sequence[Sentence], length: int, rank: Rank, quoted_only: bool
) -> Finding | None:
    lead_in = _LEAD_IN.match(sentence.text, offset)
    offset = lead_in.end() if lead_in else offset
    if sentence.text[offset:] == ".":
        return None
    if not sentence.text[offset:].strip(":*. "):
        if not following:
            return Finding("", "prose", rank, sentence.stop, unfinished=True) if rank > Rank.NAMED else None
        if len(following) > 1 and following[0].listed and following[1].listed:
            return None
        sentence, offset = following[0], 0
    rest = sentence.text[offset : offset + MAX_ANSWER_CHARS]
    position = sentence.start + offset
    if described := _DESCRIBED.match(rest):
        rest = rest[described.end() :]
    if re.match(r"either\b.* or ", rest) or lists_guesses(
        rest, unsure=rank == Rank.GUESSED and not _NO_VALUE.match(rest)
    ):
        return Finding(None, "hedge", min(rank, Rank.GUESSED), position)
    quoted = leading_phrase(rest)
    answer = answer_part(rest, in_prose=True)
    if not quoted and (quoted_only or _NO_VALUE.match(answer) or len(answer.split()) > 14):
        return None
    unfinished = sentence.stop == length and not quoted and not is_finished(rest) and rest.endswith(answer)
    return Finding(answer, "guess" if rank == Rank.GUESSED else "prose", rank, position, unfinished)


def _concluded(sentence: Sentence, following: Sequence[Sentence], length: int, *, only: bool) -> Iterator[Finding]:
    """A sentence that names what the parts add up to, without calling it the answer."""
    text = sentence.text
    concluding = bool(_CONCLUDING.search(text))
    if concluding and text.endswith(":") and following and following[0].alone and not following[0].listed:
        text = f"{text} {following[0].text[:MAX_ANSWER_CHARS]}"
    results = [found for found in _QUOTED_RESULT.finditer(text) if not _negated(text, found.start())]
    named = [found for found in results if found["named"]]
    if named or (results and (concluding or only)):
        result = (named or results)[-1]
        rest, position = text[result.start("value") :], sentence.start + result.start("value")
        if lists_guesses(rest):
            yield Finding(None, "hedge", Rank.GUESSED, position)
        elif not re.match(r" (?:and|plus|followed by) [\"“*]", text[result.end() :]):
            yield Finding(answer_part(rest, in_prose=True), "conclusion", Rank.CONCLUDED, position)
    elif concluding and len(text.split()) > 4 and (bare := _BARE_RESULT.search(text)):
        if not _NO_VALUE.match(bare["value"]) and not _negated(text, bare.start()):
            unfinished = sentence.stop == length and not is_finished(text)
            position = sentence.start + bare.start("value")
            yield Finding(answer_part(bare["value"]), "conclusion", Rank.HINTED, position, unfinished)


def _negated(text: str, position: int) -> bool:
    return bool(re.search(r"(?:\bnot|n['’]t|\bnever|rather than) (?:\w+ )?$", text[max(0, position - 24) : position]))
