"""From the words after a cue to the answer alone."""

from __future__ import annotations

import re

from punsuite.languages import any_of
from punsuite.normalise import answer_key, tokens, words
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_SENTENCE_CHARS

_LATEX = re.compile(r"\\(?:text(?:bf|it|rm|tt)?|math(?:rm|bf|it)|boxed|fbox|mbox|emph) ?\{((?:[^{}]|\{[^{}]*\})*)\}")
_LATEX_SPACE = re.compile(r" ?\\(?:q?quad\b|[ ;]) ?")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|p|br|code|span|(?:final_?)?answer|phrase|solution) ?/?>", re.IGNORECASE)
_TRAILING_EMOJI = re.compile(r"(?<=\w)[.!]? ?(?:[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f? ?){1,6}$")
_PAIRS = (
    '""',
    "“”",
    "''",
    "‘’",
    "«»",
    "「」",
    "『』",
    "《》",
    "【】",
    "„“",
    "``",
    "{}",
    "[]",
    "<>",
    "()",
    "$$",
    "__",
    "**",
)
DELIMITED = (
    r'"[^"\n]{1,150}"|“[^“”\n]{1,150}”|\*{2,3}[^*\n]{1,150}\*{2,3}|\*[^*\n ][^*\n]{0,150}\*|`[^`\n]{1,150}`'
    r"|\{{1,3}[^{}\n]{1,150}\}{1,3}|«[^«»\n]{1,150}»|「[^「」\n]{1,150}」|__[^_\n]{1,150}__"
    r"|『[^『』\n]{1,150}』|《[^《》\n]{1,150}》|【[^【】\n]{1,150}】|„[^„“\n]{1,150}“"
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,150}['’](?!\w)"
)
_DELIMITED = re.compile(DELIMITED)
_ALTERNATIVE = re.compile(
    rf"(?: ?\([^()]{{0,60}}\))?(?:,? (?:or|and/or) (?:maybe |perhaps |possibly |even )?"
    rf"|[,，،]? ?{any_of('alternatives')} ?|[,、]? ?/? ?)({DELIMITED})"
)
_JOINED = re.compile(r" ?(?:\+|=|→|->|plus\b)")
_EXPLANATION = re.compile(
    r"(?<=\S)(?:,? (?:(?<![Jj]ust )because|which (?:is|means|sounds|refers|stands|can|could|fits|would))\b(?= \S+ \S)"
    r"|[,;] (?:which|since|as(?! \w+ as\b)|meaning|i\.e\.|referring|representing|indicating|based on|derived|formed"
    r"|a (?:play|pun|common|popular|famous|type|reference)|an idiom|given|due to|(?:al)?though|where the|with the"
    r"|but I|I (?:think|believe|guess)(?=\W*$))\b|: the (?:words?|letters?|image|picture) (?=\S+ \S)"
    r"|[,;]? \W{0,2}[Cc]onfidence\W{0,3}[:=]|[,;] (?:with )?\d{1,3} ?%"
    r"|; (?:the|it|this|I)\b| [-–] (?=\S+ [^\s+-]+ \S|\S+ \+ \S+$)| ?— ?(?=\S+ \S)| as (?:the"
    r"|it) \w+ (?:is|are|shows)\b)"
)
_APPOSITION = re.compile(r", (?:an?|the|and (?:the|it|this)|both|who|so|not|from|with) | (?:since|based on|due to) ")
# In running prose, "Riga, Latvia" is a name and where to find it.
_QUALIFIED_NAME = re.compile(
    r"(?!Hello|Hi,|Good|Farewell|Thank|Oh,|Yes,|No,)([A-Z]\w+(?: (?:de|[A-Z]\w+)){0,3}), [A-Z][a-z]+\.?"
)
_GOES_ON = re.compile(r"(?:[ -]?[\w'’]+){1,4}\.?|[\u3400-\u9fff].*")
_ASIDE = re.compile(r"(?<=\S) \(([^()]*)\)?[.!]?$")
_PLACEHOLDER_WORD = (
    r"(?:your|the|an?|final|short|hidden|best|one|single|insert|put|this|goes|here|or|of|only|answer|phrase|words?|pun"
    r"|solution|idiom|guess|text|step|reasoning|explanation|sentence|string|letter|number|option|\d)"
)
_BRACKETED_PLACEHOLDER = re.compile(rf"(?=\D){_PLACEHOLDER_WORD}(?: {_PLACEHOLDER_WORD})*")
_BARE_PLACEHOLDER = re.compile(
    r"(?:insert )?your (?:final |best )?(?:answer|phrase|solution)(?: goes)?(?: here)?|(?:the )?(?:word or )?phrase"
    r"|(?:the |final )?(?:answer|phrase) (?:goes )?here"
)
# English expressions that read like a list of guesses, or like the start of a statement of the answer.
_SET_PHRASES = re.compile(
    r"(?:trick|double|all|now|sooner|more|rain|sink|make|hit|do|fight|feast|friend|truth|heads|give|like it|ready"
    r"|believe it|take it|dead|for better|by hook|to be|win|life|boom|fact|one way|no rhyme|right|paper|deal|love it"
    r"|shape up|publish|put up|use it|my way|go big|come hell) or (?:treat|nothing|quits|never|later|less|shine|swim"
    r"|break|miss|die|flight|famine|foe|dare|tails|take|not|leave it|alive|(?:for )?worse|by crook|not to be|lose"
    r"|death|bust|fiction|another|reason|wrong|plastic|no deal|hate it|ship out|perish|shut up|lose it|the highway"
    r"|go home|high water)|the answer (?:my friend )?is blowing? in the wind|cest la vie"
)


def tidy(text: str) -> str:
    """`text` without the quotes, emphasis, brackets, LaTeX and closing punctuation around it."""
    text = " ".join(text[:MAX_SENTENCE_CHARS].split())
    for _ in range(8):
        before = text
        text = _TAG.sub("", _LATEX.sub(r"\1", text)).replace("**", "").strip()
        text = _LATEX_SPACE.sub(" ", text).strip()
        text = re.sub(r"^\\[(\[] ?(.*?) ?\\[)\]]$", r"\1", text)
        text = _TRAILING_EMOJI.sub("", text.rstrip(".,;:!。！，； ") or text)
        if _is_wrapped(text):
            text = text[1:-1].strip()
        elif text.count('"') == 1:
            text = text.strip('"')
        if text == before:
            break
    return text


def _is_wrapped(text: str) -> bool:
    if len(text) < 3 or text[0] + text[-1] not in _PAIRS:
        return False
    inner = text[1:-1]
    if text[0] == text[-1]:
        return text[0] not in inner or text[0] in "'`_*" or inner[0] == inner[-1] == text[0]
    return inner.find(text[0]) <= inner.find(text[-1])


def leading_phrase(text: str) -> str | None:
    """The quoted or emphasised phrase that `text` starts with, unless it is only a term of a sum."""
    found = _DELIMITED.match(text)
    return found[0] if found and not _JOINED.match(text, found.end()) else None


def answer_part(text: str, *, in_prose: bool = False, keep_subtitle: bool = False) -> str:
    """The answer that `text` starts with, without the explanation that follows it."""
    text = text[: 2 * MAX_ANSWER_CHARS].strip()
    phrase = leading_phrase(text)
    # In `"Pear" of shoes` the quotes mark a pun inside the answer.
    if phrase and (in_prose or not _GOES_ON.fullmatch(text[len(phrase) :][:40])):
        inner = tidy(phrase)
        return total_of(inner) or (tidy(_ASIDE.sub("", inner)) if phrase[0] == "*" else inner)
    if total := total_of(text):
        return total
    for pattern in (_EXPLANATION, _APPOSITION) if in_prose else (_EXPLANATION,):
        text = pattern.split(text, maxsplit=1)[0]
    if in_prose and (place := _QUALIFIED_NAME.fullmatch(text)):
        text = place[1]
    aside = _ASIDE.search(text)
    if aside and not (keep_subtitle and re.fullmatch(r"[A-Z][\w'’]*(?: [A-Z][\w'’]*)*", aside[1])):
        text = text[: aside.start()]
    return tidy(text)


def length_in_words(text: str) -> int:
    """Two Chinese characters count as a word."""
    found = tokens(text) if max(text, default="") > "\u2e7f" else text.split()
    characters = sum(len(token) == 1 and token > "\u2e7f" for token in found)
    return len(found) - characters // 2


def is_explained(text: str) -> bool:
    """Whether an explanation follows the answer that `text` starts with."""
    return bool(_EXPLANATION.search(text[:MAX_ANSWER_CHARS]))


def total_of(text: str) -> str | None:
    """The right side of "bee + leaf = belief". Plain arithmetic, such as "1 + 1 = 2", may be an answer itself."""
    total = "+" in text and len(text) < MAX_ANSWER_CHARS and re.search(r"(?:=|→|->) ?(\W{0,3}[^\W\d][^=→>+]+)$", text)
    return answer_part(total[1]) if total else None


def is_set_phrase(text: str) -> bool:
    return bool(_SET_PHRASES.fullmatch(" ".join(words(text[:80]))))


def lists_guesses(text: str, *, unsure: bool = False) -> bool:
    """Whether `text` starts with several candidates. Unquoted, "this or that" counts only from an `unsure` reply."""
    text = text[:MAX_ANSWER_CHARS]
    if first := _DELIMITED.match(text):
        second = _ALTERNATIVE.match(text, first.end())
        return bool(second) and answer_key(second[1] if second else "") != answer_key(first[0])
    clause = _EXPLANATION.split(text, maxsplit=1)[0]
    if is_set_phrase(clause) or " or " not in clause:
        return False
    doubt = re.match(r"(?:either|maybe|perhaps|possibly) \S+.* or |.* or (?:maybe|perhaps|possibly) ", clause, re.I)
    return unsure or bool(doubt) or clause.count(", ") + clause.count(" or ") > 2


def is_placeholder(text: str, prompt: str) -> bool:
    """Whether `text` is the blank of a requested format, copied instead of filled in."""
    text = text[:MAX_ANSWER_CHARS].strip(" *\"'`“”")
    if not text.strip("._… <>[]{}"):
        return True
    spoken = " ".join(words(text))
    if re.fullmatch(r"[<\[{]+[^<>\[\]{}]*[>\]}]+\.?", text):
        blank = text.rstrip(".")
        return bool(_BRACKETED_PLACEHOLDER.fullmatch(spoken) and spoken != "a") or (blank[0] == "<" and blank in prompt)
    described = re.match(r"(?:the|your|a) .*\b(?:phrase|answer|solution)\b", spoken) and f'"{text}"' in prompt
    return bool(described or _BARE_PLACEHOLDER.fullmatch(spoken))
