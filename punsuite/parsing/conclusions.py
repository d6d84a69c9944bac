"""Sentences that say what the parts add up to, without calling it the answer."""

from __future__ import annotations

import re
from collections.abc import Sequence

from punsuite.parsing.candidate import Candidate, Rank
from punsuite.parsing.limits import MAX_ANSWER_CHARS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.phrases import DELIMITED, answer_part, lists_guesses
from punsuite.parsing.sentences import Sentence

PHRASE = r"(?:phrase|idiom|expression|saying|pun|punchline|proverb|(?:hidden|compound|resulting|final|intended) word)"
PUZZLE = r"(?:rebus|puzzle|riddle|(?:visual )?pun|image|picture)"
_STANDS_FOR = (
    r"(?:represents?|stands? for|spells?(?: out)?|depicts?|conveys?|illustrates?|suggests?|reads?(?: as)?|means)"
)
# What follows "the answer is" when the reply talks about the answer without giving it.
NO_VALUE = re.compile(
    r"(?:not|also|often|usually|commonly|typically|related|based|derived|formed|made (?:up )?(?:of|from|by)|hidden in"
    r"|used|written|shown|spelled|found|represented|associated|connected|supposed|meant|asking|likely|unclear|unknown"
    r"|obvious|correct|incorrect|as follows|that|something|someone|to be|about|because|obtained|created|depicted|being"
    r"|on (?:the (?:word|phrase|name)s?|[\"“*]+\w+)"
    r"|similar|less|more (?:likely|of)|possible|of|up the|sense|it clear|open to|either"
    r"|placed|located|printed|displayed|a bit|quite|very|one of|an? (?:visual|clever|common|popular|well-known))\b"
    r"(?! (?:my cup|so fast|on your life))"
    r"|(?:most|widely) (?:commonly|often|used|known)\b|\w+ (?:words|letters) long\b"
    r"|(?:in|from) the (?:\w+ )?(?:placement|position|arrangement|layout|sound|way|fact) (?:of|that|the)\b"
    r"|(?:an?|the) (?:\w+ ){0,2}(?:play on|pun|combination|reference|word|phrase|name|type of|idiom|clue|hint|term"
    r"|representation|homophone|metaphor|rebus)(?: |$)(?!(?:to the wise|in edge))|.*\b(?:category|related to|that \w+s"
    r"|(?:in|of|on|from|with) (?:the|this) (?:image|puzzle))\b|(?:an?|the) \w+ (?:that|with a|which|known|named)\b"
)
_CONCLUDING = re.compile(
    r"\b(?:together|combin\w{1,6}|so|thus|therefore|hence|altogether|overall|finally|in conclusion|putting|read aloud"
    rf"|actually|th(?:is|e) {PUZZLE} (?:\w{{2,9}}ly )?{_STANDS_FOR})\b",
    re.IGNORECASE,
)
_MAY_CONCLUDE = re.compile(
    r"^\W{0,2}(?:this|it|that)(?:['’]s)? |\b(?:rebus|puzzle|riddle|pun|play on|forming|the word is)\b", re.IGNORECASE
)
_DELIMITER = re.compile(r"""["“'‘*`{«「_]""")
_NOT_MEANT = re.compile(r"(?:\bnot|n['’]t|\bnever|rather than) (?:\w+ )?$|\b(?:category|theme|hint) (?:\w+ ){0,3}$")
_MODAL = re.compile(r"\b(?:could|might|may|possibl[ey])\b")
_YIELDS = (
    rf"(?:{_STANDS_FOR}|mak(?:es?|ing)|form(?:s|ing)?|giv(?:es?|ing)(?: us| you)?|gets?|creat(?:es?|ing)|yields?"
    r"|interpreted as|becomes?|representing|suggesting|spelling|sounds? like|leads? to|results? in|we have|arrive at)"
)
_NAMING = rf"(?:the|an?) (?:[\w-]{{1,14}} ){{0,2}}?{PHRASE}"
_PUN_ON = r"\b(?:[Ii]t|[Tt]his)(?: is|['’]s) a (?:visual )?pun (?:on|for)(?! words| the (?!word |phrase ))"
_NAMES = re.compile(
    rf"\b{_NAMING} \w|\b(?:[Tt]his|It) (?:spells|reads|stands for|represents|makes|forms) "
    rf"|which (?:gives us|spells) | (?:->|→) |{_PUN_ON}"
)
_QUOTED_RESULT = re.compile(
    rf"(?:(?P<named>\b{_NAMING})|(?<!which )\b(?:is|it['’]s)|\b(?!means){_YIELDS}(?: the (?:word|name|term))?|=|→|->"
    rf"|\b(?:play|pun)(?: is)? (?:on|for)(?: the (?:word|name))?|\b(?:is|it['’]s) (?:actually|really)"
    rf"|^(?:it|this)(?:(?: is|['’]s) a reference to| refers to| looks like| means)"
    rf"|\b(?:so|hence|thus))[:,]? (?P<value>{DELIMITED})(?! ?\+)",
    re.IGNORECASE,
)
_BARE_RESULT = re.compile(
    r"(?:\b(?:makes?|forms?|gives?(?: us)?|spells?(?: out)?|(?:we|you) get|reads?(?: as)?|stands? for|represents?"
    rf"|so it(?: is|['’]s))|{_PUN_ON}|=|→|->):? (?:{_NAMING}:? |the word )?"
    rf"(?P<value>(?=\D)[\w'’ -]{{1,50}})[.!]?$",
    re.IGNORECASE,
)


def conclusion(sentence: Sentence, following: Sequence[Sentence], length: int, *, only: bool) -> Candidate | None:
    """What `sentence` concludes. `only`: it is the whole reply, of `length` characters."""
    text = sentence.text
    concluding = bool(_CONCLUDING.search(text))
    if concluding and text.endswith(":") and following and following[0].alone and not following[0].listed:
        text = f"{text} {following[0].text[:MAX_ANSWER_CHARS]}"
    quoted = _QUOTED_RESULT.finditer(text) if _DELIMITER.search(text) else ()
    results = [found for found in quoted if not _set_aside(text, found.start())]
    if named := [found for found in results if found["named"]]:
        return _quoted(named[-1], sentence.start, firm=True)
    if results and (concluding or "+" in text or only or (not sentence.listed and _MAY_CONCLUDE.search(text))):
        return _quoted(results[-1], sentence.start, firm=concluding)
    if not (concluding or "+" in text or _NAMES.search(text)) or len(text.split()) < 4:
        return None
    bare = _BARE_RESULT.search(text)
    if not bare or NO_VALUE.match(bare["value"]) or _set_aside(text, bare.start()):
        return None
    unfinished = sentence.stop == length and not is_finished(text)
    return Candidate(answer_part(bare["value"]), "conclusion", Rank.HINTED, sentence.start + bare.start(), unfinished)


def _quoted(result: re.Match[str], offset: int, *, firm: bool) -> Candidate | None:
    text, start = result.string, result.start("value")
    rank = Rank.CONCLUDED if firm and not _MODAL.search(text, 0, start) else Rank.HINTED
    if lists_guesses(text[start:]):
        return Candidate(None, "hedge", rank, offset + start)
    if re.match(r" (?:and|plus|followed by) [\"“*']", text[result.end() :]):
        return None
    return Candidate(answer_part(text[start:], in_prose=True), "conclusion", rank, offset + start)


def _set_aside(text: str, position: int) -> bool:
    return bool(_NOT_MEANT.search(text[max(0, position - 32) : position]))
