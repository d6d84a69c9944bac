"""From a raw reply to its answer, status and steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, get_args

from punsuite.languages import ENGLISH
from punsuite.limits import MAX_REPLY_CHARS
from punsuite.normalise import same_answer
from punsuite.parsing import choices, numbers
from punsuite.parsing.candidate import Candidate, Rank, last_commitment
from punsuite.parsing.cleaning import Said, even_spacing, is_failure, what_was_said
from punsuite.parsing.commitments import Body, as_phrase, body_of, raw_candidates
from punsuite.parsing.declining import gives_up, is_chatter, refuses
from punsuite.parsing.limits import MAX_ANSWER_CHARS, MAX_ANSWER_WORDS, MAX_STEPS
from punsuite.parsing.markers import is_finished
from punsuite.parsing.other_languages import (
    is_quoted,
    is_small_talk,
    standing_alone,
    trimmed,
    without_doubt,
    without_subject,
)
from punsuite.parsing.phrases import answer_part, is_placeholder, lists_guesses, tidy
from punsuite.parsing.questions import (
    is_closed,
    is_enumeration,
    question_in,
    short_answer,
    without_kind,
    without_landmark,
)
from punsuite.parsing.sentences import sentences
from punsuite.parsing.sloppy_json import unstringified
from punsuite.parsing.standalone import is_phrase, laid_out
from punsuite.parsing.steps import steps_of, without_answer_tags
from punsuite.reply import ParsedReply, Reply, ReplyText

Expect = Literal["phrase", "choice", "yes_no", "number"]

_OUT_OF_TOKENS = ("length", "max_tokens", "max_output_tokens", "model_length")
_FILTERED = ("content_filter", "safety", "refusal", "prohibited_content")
_BROKEN_OFF = re.compile(r"""[{}\[\]"'`*,? ]+$|\{ ?["'][^}]*$|```""")
_CLOSED_BY_SYNTAX = ("json", "boxed", "braces")


def parse_reply(
    reply: Reply | str | None,
    *,
    expect: Expect = "phrase",
    options: Sequence[str] = (),
    prompt: str | None = None,
    language: str = ENGLISH,
    sent: str | None = None,
) -> ParsedReply:
    """What `reply` commits to. No text makes this raise.

    The answer is a phrase, a capital letter (`options[0]` is A), "yes" or "no", or a number, as `expect` asks.
    `prompt` is what the model was asked: it exposes echoes and copied placeholders, and shortens "The animal is a
    bee." to "a bee". `language` is that of the question; the reply may be in another. `sent` is the wording that the
    model really got, if it was not `prompt`, so that an echo of it is known.
    """
    if expect not in get_args(Expect):
        raise ValueError(f"expect must be one of {', '.join(get_args(Expect))}, not {expect!r}")
    if not isinstance(reply, Reply):
        reply = reply.reply if isinstance(reply, ReplyText) and hasattr(reply, "reply") else Reply(reply)
    raw = reply.text or ""
    if reply.error or is_failure(raw[:1000]):
        return ParsedReply(None, "failed", "request_failed")
    if len(raw) > MAX_REPLY_CHARS:
        return ParsedReply(None, "no_answer", "too_long")
    prompt = even_spacing(prompt or "")
    finish = (reply.finish_reason or "").lower()
    # A server that sends the thinking apart has left none in the text.
    may_be_thinking = finish in _OUT_OF_TOKENS and not reply.reasoning
    said = what_was_said(
        unstringified(raw.strip()), even_spacing(sent) if sent else prompt, out_of_tokens=may_be_thinking
    )
    body = body_of(unstringified(said.text), language)
    return replace(_parsed(said, body, finish, expect, options, prompt), thinking=said.thinking)


def _parsed(said: Said, body: Body, finish: str, expect: Expect, options: Sequence[str], prompt: str) -> ParsedReply:
    # Text before an unclosed thinking block ended of its own accord.
    cut = finish in _OUT_OF_TOKENS and not said.still_thinking
    found = _phrase(body, prompt, cut) if expect == "phrase" else _closed(body, expect, options, prompt, cut)
    cut_inside = found is not None and found.unfinished and (cut or found.rule in _CLOSED_BY_SYNTAX)
    # What stands before unfinished thinking, or in a filtered reply, is an answer only if it is called one.
    must_be_named = said.still_thinking or finish in _FILTERED
    if found and found.answer and not cut_inside and not (must_be_named and found.rank < Rank.NAMED):
        return ParsedReply(found.answer, "ok", found.rule, _steps(body, found))
    steps = _steps(body, None)
    if finish in _FILTERED or (refuses(said.text) and not (found and found.rule == "hedge")):
        return ParsedReply(None, "refused", "refusal", steps)
    if said.still_thinking:
        return ParsedReply(None, "truncated", "unclosed_thinking", steps)
    if cut or cut_inside or body.json_cut:
        return ParsedReply(None, "truncated", "cut_off", steps)
    rule = found.rule if found and found.answer is None else "no_commitment" if said.text else "empty"
    return ParsedReply(None, "no_answer", rule, steps)


def _phrase(body: Body, prompt: str, cut: bool) -> Candidate | None:
    question = question_in(prompt)
    if not body.languages:
        return _chosen(body, prompt, question, cut)
    parts = [part for part in body.parts if not is_small_talk(part.text, body.languages)]
    found = _chosen(replace(body, parts=parts or body.parts), prompt, question, cut)
    if not found or not found.answer:
        return found
    answer = found.answer
    if not is_quoted(answer, body.text):
        if not (meant := without_doubt(answer, body.languages)):
            return Candidate(None, "gave_up", found.rank)
        answer = trimmed(meant, body.languages)
    return replace(found, answer=without_subject(answer, question, body.languages) if is_closed(question) else answer)


def _chosen(body: Body, prompt: str, question: str, cut: bool) -> Candidate | None:
    candidates = [phrase for raw in raw_candidates(body) if (phrase := as_phrase(raw, prompt, question))]
    if body.json_cut:
        candidates = [candidate for candidate in candidates if candidate.rank >= Rank.NAMED]
    if body.has_json or _is_short(body):
        best = _best(candidates, body, cut)
    else:
        alone = standing_alone(laid_out(body.parts, len(body.text)), body.parts, body.languages)
        best = _best([*candidates, *alone], body, cut)
    if body.has_json:
        return best
    if is_closed(question) and (best is None or (best.answer and best.rank < Rank.LEADING)):
        return _first_sentence(body, question, best) or best
    if best is None and _is_short(body):
        return _whole_reply(body, prompt, question)
    if best and best.rank <= Rank.CONCLUDED and best.rule != "hedge" and _ends_undecided(body):
        return Candidate(None, "hedge", best.rank)
    return best


def _best(candidates: list[Candidate], body: Body, cut: bool) -> Candidate | None:
    # A reply that loops until its tokens run out is cut inside a repeat of the answer that it has already given.
    whole = [candidate.answer.lower() for candidate in candidates if candidate.answer and not candidate.unfinished]
    if whole and (cut or body.json_cut):
        candidates = [f for f in candidates if not (f.unfinished and whole[-1].startswith((f.answer or "").lower()))]
    best = last_commitment(candidates, body.text)
    if best and (cut or body.json_cut) and best.rank <= Rank.GUESSED:
        return replace(best, unfinished=True, answer=None)
    return best


def _is_short(body: Body) -> bool:
    """One sentence, or one line such as "Ready. Set. Go."."""
    if len(body.text) > MAX_ANSWER_CHARS or not body.parts:
        return False
    on_one_line = "\n" not in body.text and "。" not in body.text
    clipped = on_one_line and all(len(p.text.split()) <= 2 and not is_chatter(p.text) for p in body.parts)
    return len(body.parts) == 1 or (clipped and len({tidy(part.text) for part in body.parts}) > 1)


def _whole_reply(body: Body, prompt: str, question: str) -> Candidate | None:
    text = " ".join(part.text for part in body.parts)
    if len(text) == 1 and text not in "{[\"'`.":
        return Candidate(text, "plain", Rank.LEADING, unfinished=True)
    if (declined := _declined(text, prompt)) and not (
        declined.rule == "hedge" and is_closed(question) and " or " not in text
    ):
        return declined
    short = short_answer(text, question)
    answer = short or answer_part(text, keep_subtitle=True)
    if is_closed(question) and not short:
        answer = without_landmark(tidy(text) if is_enumeration(text) else without_kind(answer), question)
    spoken = answer.lower().split()
    looping = len(spoken) > 12 and len(set(spoken)) < 4
    if len(spoken) > MAX_ANSWER_WORDS or looping or text.rstrip("*").endswith((":", "：")) or _BROKEN_OFF.match(text):
        return None
    # A whole sentence at the end of a cut reply is the start of the reasoning, unless it was all that was asked for.
    finished = is_finished(text) and (is_closed(question) or is_phrase(text, 10))
    return Candidate(answer, "question" if short else "plain", Rank.LEADING, unfinished=not finished)


def _first_sentence(body: Body, question: str, best: Candidate | None) -> Candidate | None:
    """A closed question is answered at once, and what follows is commentary."""
    if _is_short(body) and best is None:
        return _whole_reply(body, "", question)
    first = next((part for part in body.parts if not is_chatter(part.text)), None)
    if first is None or len(first.text) > MAX_ANSWER_CHARS or first.text.endswith(":"):
        return None
    if declined := _declined(first.text, ""):
        return None if best else declined
    short = short_answer(first.text, question)
    if best and (not short or len(body.parts) > 1 and best.rank >= Rank.CONCLUDED):
        return None
    unfinished = first.stop == len(body.text) and not is_finished(first.text)
    rule = "question" if short else "first_sentence"
    return Candidate(short or answer_part(first.text), rule, Rank.LEADING, unfinished=unfinished)


def _declined(text: str, prompt: str) -> Candidate | None:
    if is_placeholder(text, prompt):
        return Candidate(None, "placeholder", Rank.LEADING)
    if refuses(text) or gives_up(text):
        return Candidate(None, "gave_up", Rank.LEADING)
    return Candidate(None, "hedge", Rank.LEADING) if lists_guesses(text) else None


def _ends_undecided(body: Body) -> bool:
    """A closing "I cannot tell which" withdraws the guesses before it, as a general caveat does not."""
    clauses = re.split(r"[;,] (?:but )?", body.parts[-1].text[-MAX_ANSWER_CHARS:])
    return any(
        gives_up(clause) and re.search(r"(?:which(?: one)?|decide|know|idea|to say|to tell)\W*$", clause)
        for clause in clauses
    )


def _closed(body: Body, expect: Expect, options: Sequence[str], prompt: str, cut: bool) -> Candidate | None:
    """A letter, a verdict or a number: from a commitment if there is one, else from the reply as a whole."""
    readers: dict[str, Callable[[str], str | None]] = {
        "choice": lambda value: choices.choice_of(value, options),
        "yes_no": lambda value: choices.verdict_of(value) or choices.verdict_of(tidy(value)),
        "number": numbers.number_of,
    }
    candidates = []
    for candidate in raw_candidates(body):
        if candidate.rank < Rank.NAMED and (expect != "choice" or candidate.rank < Rank.CONCLUDED):
            continue
        # The phrase rules trim what matters here: the bracket of "(B)", the "or C" that makes a hedge.
        rest = body.text[candidate.position : candidate.position + MAX_ANSWER_CHARS].partition("\n")[0]
        value = sentences(rest)[0].text if candidate.rule == "prose" and sentences(rest) else candidate.answer or ""
        value = value[:MAX_ANSWER_CHARS]
        if answer := None if is_placeholder(value, prompt) else readers[expect](value):
            settled = expect == "yes_no" or (expect == "choice" and re.match(r"\W?[A-Z][).]", value))
            candidates.append(replace(candidate, answer=answer, unfinished=candidate.unfinished and not settled))
        elif candidate.rank >= Rank.STATED and _names_no_one(candidate, value, expect):
            candidates.append(replace(candidate, answer=None, rule="hedge"))
        elif candidate.rank == Rank.MARKED and expect == "choice" and re.match(r"\W{0,2}\d", value):
            candidates.append(replace(candidate, answer=None, rule="not_an_option"))
    if candidates:
        return _best(candidates, body, cut)
    return None if body.json_cut else _uncued(body, expect, options, cut)


def _names_no_one(candidate: Candidate, value: str, expect: Expect) -> bool:
    if candidate.answer is None or gives_up(value):
        return True
    return choices.names_several(value) if expect == "choice" else expect == "number" and numbers.is_uncertain(value)


def _uncued(body: Body, expect: Expect, options: Sequence[str], cut: bool) -> Candidate | None:
    parts = body.parts
    if not parts:
        return None
    if expect == "yes_no":
        verdict = choices.verdict_of(parts[0].text) if cut else choices.verdict_in(parts)
        return Candidate(verdict, "yes_no", Rank.LEADING) if verdict else None
    if expect == "choice":
        opening = choices.choice_of(parts[0].text[:MAX_ANSWER_CHARS], options)
        if cut and not (opening and not re.search(r"\n\W{0,2}[B-Z][.):]", body.text)):
            return None
        letter = opening if cut else choices.choice_in(parts, options)
        if letter is None and (len(parts) == 1 or len(parts[0].text) < 4):
            letter = opening
        return Candidate(letter, "choice", Rank.LEADING) if letter else None
    if cut or refuses(body.text) or gives_up(parts[-1].text):
        return None
    for part in reversed(parts[:1] if re.fullmatch(r"-?[\d.,/]+", parts[0].text) and not parts[0].listed else parts):
        if found := numbers.numbers_in(part.text):
            result = re.split(r"=|≈|\\approx", part.text)[-1]
            return None if numbers.is_uncertain(result) else Candidate(found[-1], "last_number", Rank.LEADING)
    return None


def _steps(body: Body, found: Candidate | None) -> tuple[str, ...]:
    untagged = without_answer_tags(body.text)
    parts = body.parts if untagged == body.text else sentences(even_spacing(untagged))
    steps = list(islice(steps_of(parts), MAX_STEPS))
    if found is None or found.answer is None:
        return tuple(steps)
    if found.rule == "plain" and same_answer(body.text, found.answer):
        return ()
    if len(steps) == 1 and re.match(r"(?:the|my) (?:\w+ )?(?:answer|phrase|solution) is\b", steps[0], re.IGNORECASE):
        return () if len(steps[0].split()) <= len(found.answer.split()) + 4 else tuple(steps)
    bare = len(found.answer) + 8
    return tuple(step for step in steps if len(step) > bare or not same_answer(step, found.answer))
