"""Reduce raw output to what the model said to the user: no echoed prompt, thinking or special tokens."""

from __future__ import annotations

import re
from dataclasses import dataclass

from punsuite.parsing.thinking import split_thinking
from punsuite.storage import without_surrogates

_FAILURE = re.compile(
    r"\[LMMS_EVAL_REQUEST_FAILED|\[ERROR\] |Failed to obtain answer via API|Traceback \(most recent call last\)"
    r"|Error code: \d{3}|(?:\w{1,30}\.){0,3}[A-Z]\w{1,40}(?:Error|Exception): "
    # "Error: 404" alone could be a pun's answer, so the rest must read like a program's message.
    r"|(?:Error|ERROR): (?:.{0,200}?(?i:NoneType|concatenate|error code|connect|timed? ?out|rate.?limit|exceed|api.?key"
    r"|server|request|out of (?:memory|range)|object (?:has|is)|invalid|unauthori[sz]ed|failed|HTTP|Errno|expecting"
    r"|unavailable|gateway|unsupported|not supported|quota|overloaded)|'\w{1,40}'$|(?!404|I\b)\S+ \S+ \S)"
    r"|\{ ?[\"']error[\"']: ?\{"
)
_ASSISTANT = re.compile(
    r"\bASSISTANT:|(?:^|(?<=[>\n])|### )Assistant:|<\|im_start\|> ?assistant|\[/INST\]|<start_of_turn>model"
    r"|<\|start_header_id\|>assistant<\|end_header_id\|>|<[|｜][Aa]ssistant[|｜]>|^(?:assistant|model)$|^assistant:"
    r"|### Response:",
    re.MULTILINE,
)
_USER = re.compile(
    r"\bUSER:|(?:^|(?<=>)|### )(?:User|Human|System|user):|<\|im_start\|> ?(?:user|system)|\[INST\]"
    r"|<start_of_turn>user|<\|start_header_id\|>(?:user|system)|<[|｜](?:[Uu]ser|system)[|｜]>|^(?:user|system)$"
    r"|### Instruction:",
    re.MULTILINE,
)
_SYSTEM_PROMPT = re.compile(r"A chat between|You are an? |Below is an instruction")
_END = re.compile(
    r"</s>|<eos>|<end_of_(?:turn|utterance)>|\[EOS\]|<turn\|>|\|ENDOFTEXT\|"
    r"|<[|｜](?:im_end|endoftext|end_of_text|eot_id|eot|eom_id|end|return|end▁of▁sentence|END_OF_TURN_TOKEN)[|｜]>"
)
_SPECIAL = re.compile(r"<[|｜][\w▁]{1,40}[|｜]>|<(?:s|bos|pad|unk|image)>")
# After worked examples, a base model answers and then makes up the next example.
_ANSWER_THEN_NEW_QUESTION = re.compile(r"(Answer: [^\n:]{1,80})\n\n?(?:Question|Puzzle): ")
_STRUCK_OUT = re.compile(r"(?<=.)<s>([^<\n]{1,80})</s>")
# Fuyu repeats the picture's placeholders and the prompt, marks the start of its answer, and may label that "A:".
_FUYU_ECHO = re.compile(r"\A(?:\s{0,4}(?:\|SPEAKER\||\|NEWLINE\||<s>)[^\x04]*|\s{0,4})\x04\s{0,4}(A:)?")
_INVISIBLE = re.compile("\x1b\\[[0-9;]{0,40}[A-Za-z]|[\x00-\x08\x0e-\x1b\ufeff\u200b\ufffd]")


@dataclass(frozen=True)
class Said:
    """`still_thinking`: the output ends inside a thinking block."""

    text: str
    still_thinking: bool = False
    thinking: str = ""


def is_failure(text: str) -> bool:
    """Whether `text` is a harness's report of a failed request, in the place of a reply."""
    return bool(_FAILURE.match(text.strip()))


def even_spacing(text: str) -> str:
    """Single spaces and at most one empty line in a row, which also keeps later patterns linear."""
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", without_surrogates(text)).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def what_was_said(raw: str, prompt: str = "", *, out_of_tokens: bool = False) -> Said:
    """`prompt` has been through `even_spacing`. `out_of_tokens` is as for `split_thinking`."""
    raw = _FUYU_ECHO.sub(lambda echo: "Answer: " if echo[1] else "", raw)
    text = _own_turn(_without_prompt(even_spacing(raw), prompt))
    thinking, text, still_thinking = split_thinking(text, out_of_tokens=out_of_tokens)
    text = text.replace("<|begin_of_box|>", "<answer>").replace("<|end_of_box|>", "</answer>")
    turns = (_SPECIAL.sub("", turn).strip() for turn in _END.split(_STRUCK_OUT.sub(r"\1", text)))
    text = even_spacing(next(filter(None, turns), ""))
    answered = _ANSWER_THEN_NEW_QUESTION.match(text)
    return Said(answered[1] if answered else text, still_thinking, thinking)


def _without_prompt(text: str, prompt: str) -> str:
    # A prompt of a word or two could be part of an honest answer.
    if len(prompt) < 12 or prompt not in text:
        return text
    before, _, after = text.partition(prompt)
    echoed = not _SPECIAL.sub("", before).strip() or _USER.search(before) or _ASSISTANT.search(after[:80])
    if not echoed:
        return f"{before}\n{after}"
    return f"Answer:{after}" if prompt.endswith("Answer:") and not _ASSISTANT.search(after) else after


def _own_turn(text: str) -> str:
    """The model's turn: after an echoed conversation, and before a conversation that it went on to invent."""
    replies = list(_ASSISTANT.finditer(text))
    user = _USER.search(text)
    if not replies:
        return text
    opening = text[: replies[0].start()].strip()
    if user is None and _END.search(opening) and len(opening.split()) <= 8:
        return opening
    if user is None or replies[0].start() < user.start():
        return text[replies[0].end() : user.start() if user else None]
    opening = _SPECIAL.sub("", text[: user.start()]).strip()
    if opening and not _SYSTEM_PROMPT.match(opening):
        return text[: user.start()]
    turns = (_USER.split(turn, maxsplit=1)[0] for turn in reversed(_ASSISTANT.split(text)[1:]))
    return next((turn for turn in turns if turn.strip()), "")
