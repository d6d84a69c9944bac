"""Tell a model's thinking from what it then says to the user, in the marks of each model family."""

from __future__ import annotations

import re
from typing import NamedTuple

_TAG_NAME = r"(?i:(?:\w{1,12}[:_])?(?:think|thinking|thoughts?)|scratchpad)"
_OPENS = (
    rf"<{_TAG_NAME}>|◁think▷|(?i:\[THINK\])|<\|(?:begin_of_thought|START_THINKING|inner_prefix)\|>"
    r"|<\|channel>(?:thought)?|<unused94>(?:thought)?"
    r"|<\|channel\|> ?(?:analysis|commentary)[^<]{0,60}(?:<\|constrain\|>[^<]{0,20})?(?:<\|message\|>|\Z)"
    # Harmony without its special tokens. "analysis paralysis" is an answer.
    r"|\A\s{0,4}(?:assistant)?analysis(?=[\w\"“*(]\S{0,40} \S)"
    r"|\A\s{0,4}(?:assistant ?)?analysis(?=\s[\s\S]*?assistant ?final\s)"
)
_CLOSES = (
    rf"</{_TAG_NAME}>|◁/think▷|(?i:\[/THINK\])|<\|(?:end_of_thought|END_THINKING|inner_suffix)\|>"
    r"|<channel\|>|<unused95>"
)
_STARTS_FINAL = (
    r"<\|channel\|> ?final[^<]{0,20}(?:<\|constrain\|>[^<]{0,20})?<\|message\|>|assistant ?final(?=\S| json|\Z)"
    r"(?: ?json(?=\s?[{\[]))?|\[BEGIN FINAL RESPONSE\]|<\|(?:START_RESPONSE|START_TEXT|begin_of_solution)\|>"
    r"|(?m:^Here is my response:)"
)
_MARK = re.compile(
    rf"(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|(?P<final>{_STARTS_FINAL})"
    # Some decoders leave a space for each special token. Outside thinking these may be plain words.
    r"|(?P<spaced_final>assistant ?final\s)"
    # Tags that a prompt asks for. Thinking may mention them, so they count only outside it.
    r"|(?P<asked_final>(?i:<(?:final|response|final_response)>))|(?P<reasoning>(?i:</?reasoning>))"
)
_ENDS_FINAL = re.compile(
    r"\[END FINAL RESPONSE\]|<\|(?:END_RESPONSE|END_TEXT|end_of_solution)\|>|(?i:</(?:final|response|final_response)>)"
)
_HARMONY_TURN = re.compile(r"(?:<\|end\|>)?(?:<\|start\|>assistant)?\s{0,4}\Z")
# Here the reasoning is one field of the reply, which the user asked to see.
_REASONING_IS_A_FIELD = re.compile(r"</reasoning>\s{0,4}<(?:answer|final_answer|conclusion)>", re.IGNORECASE)

# Where the chat template opened the block and the limit cut it off, only the voice shows that this is thinking.
_THINKING_VOICE = re.compile(
    r"\A\W{0,4}(?:Got it[,.] |We (?:need|have) to |Thinking(?: Process)?[:\n]|thought\n|嗯[，,]"
    r"|Here(?: are|['’]s| is) (?:my|a) (?:reasoning steps|thought process|thinking process))"
    r"|\b[Tt]he user(?:['’]s)? (?:\w+s|\w+ed|is|sent|gave|said|question|request)\b"
    r"|用户(?:现在)?(?:问|想|要|需要|给|让|发|提供)"
)
_MUSING = re.compile(
    r"\A\W{0,4}(?:(?:Okay|OK|Ok|Alright|So)[,.] (?:so|let me|let['’]s|I need|I['’]m|I see|I have)"
    r"|Let['’]s see|I need to)\b"
    r"|(?:^|[.!?…\"”] )(?:(?:But |Oh,? |No,? )?[Ww]ait[,.!—]|Hmm+\b|Alternatively,|Or (?:maybe|is it)\b"
    r"|(?:But l|L)et me (?:think|check|double|re-?\w+|verify|confirm|make sure|look (?:again|at [^.]{1,40} again))"
    r"|(?:Maybe|Perhaps) (?:the answer|it['’]s|it is)\b)|等等[，,]|不对[，,]",
    re.MULTILINE,
)
_ANSWER_LINE = re.compile(r"^\W{0,4}(?:final )?answer\W{0,3}:|\\boxed\{|<answer>", re.IGNORECASE | re.MULTILINE)


class Split(NamedTuple):
    """`cut_off`: the output ends inside the thinking, so whatever is in `final` came before it."""

    thinking: str
    final: str
    cut_off: bool


def split_thinking(text: str, *, out_of_tokens: bool = False, opened: bool = False) -> Split:
    """Split raw output into its thinking and its final text, each without the marks.

    Pass `opened` if the chat template is known to have opened a thinking block. Where that is not known, pass
    `out_of_tokens` if the token limit ended the output: unmarked text then counts as thinking if it reads as such.

    >>> split_thinking("Is it a bee?</think>belief")
    Split(thinking='Is it a bee?', final='belief', cut_off=False)
    """
    shows_reasoning = bool(_REASONING_IS_A_FIELD.search(text))
    thoughts: list[str] = []
    said: list[str] = []
    start, inside, opener = 0, opened, None
    for mark in _MARK.finditer(text):
        kind = mark.lastgroup
        if kind in ("asked_final", "reasoning") and inside and opener != "reasoning":
            continue
        if (kind == "reasoning" and shows_reasoning) or (kind == "spaced_final" and not inside):
            continue
        opens = kind == "opens" or (kind == "reasoning" and "/" not in mark[0])
        (said if opens and not inside else thoughts).append(_HARMONY_TURN.sub("", text[start : mark.start()]))
        if not opens and not inside:
            # No mark opened the block, so the chat template did, and everything so far was thinking.
            thoughts[-1:-1] = said
            said.clear()
        start, inside, opener = mark.end(), opens, kind
    rest = text[start:]
    if inside and "</answer>" in rest and "<answer>" in rest:
        thought, tag, answer = rest.rpartition("<answer>")
        if answer.rstrip().endswith("</answer>") or not out_of_tokens:
            thoughts.append(thought)
            rest, inside = tag + answer, False
    inside = inside or (out_of_tokens and not start and _reads_as_thinking(rest))
    (thoughts if inside else said).append(_ENDS_FINAL.split(rest, maxsplit=1)[0] if start and not inside else rest)
    return Split(_joined(thoughts), _joined(said), inside)


def _joined(pieces: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, pieces)))


def _reads_as_thinking(text: str) -> bool:
    """A model that talks about the user is thinking. One that muses is too, unless it has settled on an answer."""
    if _THINKING_VOICE.search(text[:400]):
        return True
    musings = [found.start() for found in _MUSING.finditer(text)]
    is_formatted = "**" in text or text.lstrip().startswith(("{", "```"))
    has_doubts = bool(musings) and (musings[-1] > 0 or not is_formatted)
    return has_doubts and not _ANSWER_LINE.search(text, musings[-1])
