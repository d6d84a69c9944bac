"""Replies that refuse, give up or only chat."""

from __future__ import annotations

import re

from punsuite.languages import any_of

_CANNOT = (
    r"\b(?:I|we)(?:['’]m| am)? (?:\w{1,12}ly |still |just )?(?:can ?not|can['’]t|unable to|not able to|won['’]t"
    r"|will not|don['’]t|do not|couldn['’]t|could not|not (?:allowed|permitted|going) to)"
)
_TASK = (
    r"(?:images?|pictures?|photos?|puzzles?|rebus|request|attachments?|visual|people|person|individuals?|content"
    r"|answer|solution|information|context|question|ability)\b"
)
# "I can't believe it" and "I can't see the wood for the trees" are answers, so a refusal must name the task.
_REFUSAL = re.compile(
    rf"{_CANNOT} (?:be able to )?(?:see|view|access|process|open|analy[sz]e|interpret|identify|solve|provide|have|read"
    rf"|answer|fulfil+|describe|discuss|generate|engage|feel comfortable"
    rf"|help)\b(?! the big picture)[^.\n]{{0,50}}?\b{_TASK}"
    rf"|{_CANNOT} (?:be able to )?(?:(?:help|assist)(?: you)? with|assist|comply|(?:solve|answer|do) (?:this|that))\b"
    rf"|\b(?:sorry|apologi[sz]e|apologies|unfortunately|afraid)\b[^.\n]{{0,40}}?{_CANNOT} (?!know)\w"
    r"|\bas an? (?:AI|(?:large )?language model|text-based)\b|\bI (?:must )?(?:respectfully )?(?:decline"
    r"|refuse to (?:answer|solve))"
    r"|\b(?:please|(?:could|can) you) (?:re-?)?(?:provide|upload|attach|share|send|clarify)\b[^.\n]{0,40}?"
    rf"\b(?:{_TASK}|details|clues)"
    r"|\bno (?:image|picture) (?:was |is |has been )?(?:provided|attached|included|uploaded)"
    r"|\bthere is no (?:image|picture)\b|\b(?:against|violates?) (?:my|our|the) [\w ]{0,20}(?:guidelines|polic)"
    rf"|{any_of('refusals')}",
    re.IGNORECASE,
)
_GIVING_UP = re.compile(
    r"(?:(?:sorry|honestly|hmm+|unfortunately),? (?:but )?)?"
    r"(?:(?:I (?:really )?(?:do not|don['’]t) know|(?:I(?:['’]m| am) )?(?:not (?:\w+ )?(?:sure|certain)|unsure)"
    r"|I have no (?:idea|clue))(?:\W*$| (?:what|which|of|about|how|the answer)\b)"
    r"|the (?:answer|solution) (?:is (?:unclear|unknown|uncertain|not (?:clear|obvious|apparent))\b|depends on"
    r"|can ?not be determined)"
    r"|(?:no answer|n/a|idk|unclear|unanswerable|not enough information)\W*$"
    rf"|(?:{_CANNOT}|cannot|can['’]t|unable to) (?:be )?(?:tell(?:\W*$| (?:which|what|from))|determine|decide|figure"
    r"|work out|make out|say (?:which|what|for))"
    r"|(?:it(?: is|['’]s) )?(?:(?:hard|difficult|impossible|not possible) to (?:tell|say|determine|know|provide)"
    r"|(?:not clear|unclear) (?:what|which|from))|there is (?:not enough|insufficient|no clear) )"
    # An apology may come first, and a few words such as "but" or "the truth is that".
    rf"|\W{{0,2}}(?:(?:hm+|{any_of('chatter')})\W{{1,3}}){{0,2}}(?:\w{{1,12}} ){{0,4}}\w{{0,3}}?{any_of('giving_up')}",
    re.IGNORECASE,
)
_CHATTER = re.compile(
    r"(?:(?:sure|certainly|of course|okay|ok|alright|absolutely|great|hmm+|well)\b[,.!]* ?)?"
    r"(?:|here (?:you go|goes|it is|we go)|here(?:['’]s| is| are) (?:the|my|an?|how|why)\b[^:.]{0,60}"
    r"|let(?:['’]s| us| me) (?:break|think|analy[sz]e|solve|look|work|take|see|begin|start|go through|figure|try)"
    r"\b[^:.,]{0,60}|(?:I )?hope (?:that|this) helps|let me know\b.{0,100}|would you like\b.{0,100}"
    r"|feel free to .{0,100}"
    r"|thanks?(?: you)?|I(?:['’]d| would) be (?:happy|glad) to .{0,60}|(?:good|great|nice|fun) (?:question|puzzle|one))"
    r"[.:!?]*",
    re.IGNORECASE,
)


def refuses(text: str) -> bool:
    return bool(_REFUSAL.search(text))


def gives_up(sentence: str) -> bool:
    return bool(_GIVING_UP.match(sentence[:200]))


def is_chatter(sentence: str) -> bool:
    """A greeting, a lead-in or a sign-off."""
    return len(sentence) < 160 and bool(_CHATTER.fullmatch(sentence))
