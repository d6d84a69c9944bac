"""Put questions to the judge, and read its verdicts."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from punsuite.chat.secrets import public
from punsuite.chat.values import switch
from punsuite.errors import InputError
from punsuite.images import check_image
from punsuite.metrics.judge.backends import CLIENT_SETTINGS, LocalBackend, Prompt, ServerBackend
from punsuite.metrics.judge.prompting import Case, Prompts
from punsuite.metrics.judge.verdicts import QUESTIONS, Ruling, read_ruling
from punsuite.metrics.pretrained import DEVICE_SETTING
from punsuite.records import Hop, Puzzle
from punsuite.reply import Reply
from punsuite.storage import digest

logger = logging.getLogger(__name__)

# Raise it when the same reply from the judge would be read differently.
_VERSION = 2
_MAX_TOKENS = "256"
# The other questions compare two texts.
_ABOUT_THE_PICTURE = ("sensible", "punchline", "rubric")
_SHAPE_VERDICTS = ("judge_reasoning_effort", "judge_thinking_tokens", "judge_extra_body", "judge_omit")

JUDGE_SETTINGS = {
    "judge_model": "the judge: a server's model, a Hugging Face model or a local folder (required)",
    "judge_base_url": "an OpenAI-compatible server; without it the judge runs here with transformers",
    "judge_max_tokens": f"the longest reply from the judge (default: {_MAX_TOKENS})",
    "judge_picture": "true shows the picture to a judge on a server (default: false)",
    "judge_prompts": "a folder of Jinja files that replace the judge's prompts",
    "judge_cache": "the folder where verdicts are kept, or none (default: judge/ in punsuite's cache)",
    **{f"judge_{name}": f"as vpun_api's {name}" for name in CLIENT_SETTINGS},
    **DEVICE_SETTING,
}

_REHEARSED: ContextVar[list[tuple[str, int]] | None] = ContextVar("rehearsed", default=None)


@contextmanager
def rehearsal() -> Iterator[list[tuple[str, int]]]:
    """Inside it, judges send nothing and give no verdicts. The list gets each prompt, with its token limit."""
    asked: list[tuple[str, int]] = []
    token = _REHEARSED.set(asked)
    try:
        yield asked
    finally:
        _REHEARSED.reset(token)


class Judge:
    def __init__(self, args: Mapping[str, str]) -> None:
        if not (model := args.get("judge_model")):
            raise InputError(
                "no judge is named; give --judge_model NAME, and --judge_base_url URL if it is on a server "
                "(under lmms-eval, PUNSUITE_METRIC_ARGS=judge_model=NAME,judge_base_url=URL)"
            )
        max_tokens = args.get("judge_max_tokens") or _MAX_TOKENS
        if not (max_tokens.isdecimal() and int(max_tokens)):
            raise InputError(f"judge_max_tokens must be a whole number from 1 up, not '{max_tokens}'")
        self._max_tokens = int(max_tokens)
        self._prompts = Prompts(args.get("judge_prompts"))
        is_served, is_real = bool(args.get("judge_base_url")), _REHEARSED.get() is None
        self._shows_picture = switch("judge_picture", args.get("judge_picture") or "false")
        if self._shows_picture and not is_served:
            raise InputError("a local judge reads text only; for judge_picture, serve it and give --judge_base_url")
        self._backend = ServerBackend(model, args, needs_key=is_real) if is_served else LocalBackend(model, args)
        self.identity: Mapping[str, object] = {
            "judge": model,
            "judge_version": _VERSION,
            "judge_prompts": digest(self._prompts.sources),
            "judge_max_tokens": self._max_tokens,
            **({"judge_picture": True} if self._shows_picture else {}),
            **{key: public(key, args[key]) for key in _SHAPE_VERDICTS if args.get(key)},
        }

    def ask(self, question: str, cases: Sequence[Case]) -> list[Ruling]:
        """A ruling on each case. `question` is answer, sensible, punchline, hop or rubric."""
        prompts = [self._prompt(question, case) for case in cases]
        if (rehearsed := _REHEARSED.get()) is not None:
            rehearsed += [(prompt.text, self._max_tokens) for prompt in prompts]
            return [read_ruling(question, Reply(None, error="not asked"))] * len(prompts)
        distinct = dict(zip(prompts, cases, strict=True))
        rulings, unreadable = self._round(question, {prompt: prompt for prompt in distinct}, last=False)
        reminders = {
            prompt: self._prompts.render("reminder", distinct[prompt], question=question) for prompt in unreadable
        }
        again = {prompt: prompt._replace(text=f"{prompt.text}\n{text}") for prompt, text in reminders.items()}
        rulings |= self._round(question, again, last=True)[0]
        found = [rulings[prompt] for prompt in prompts]
        if reasons := [ruling.text for ruling in found if ruling.values is None]:
            logger.warning(
                "%d of %d '%s' questions to the judge are unscored, and a rerun asks only those again. The first: %s",
                *(len(reasons), len(found), question, reasons[0]),
            )
        return found

    def hop_verdicts(self, cases: Sequence[tuple[Puzzle, Hop, str]]) -> list[str | None]:
        """Whether each text has its hop `present`, `missing` or `contradicted`; None for no verdict."""
        rulings = iter(self.ask("hop", [Case(puzzle, text, hop) for puzzle, hop, text in cases if text.strip()]))
        return [(next(rulings).values or {}).get("verdict") if text.strip() else "missing" for _, _, text in cases]

    def _prompt(self, question: str, case: Case) -> Prompt:
        if not (self._shows_picture and question in _ABOUT_THE_PICTURE):
            return Prompt(self._prompts.render(question, case))
        picture = case.puzzle.image
        if picture is None or not picture.is_file():
            raise InputError(f"puzzle {case.puzzle.id} has no image file; supply it, or leave out judge_picture")
        check_image(picture)
        return Prompt(self._prompts.render(question, case._replace(sees_picture=True)), picture)

    def _round(
        self, question: str, prompts: Mapping[Prompt, Prompt], *, last: bool
    ) -> tuple[dict[Prompt, Ruling], list[Prompt]]:
        """The rulings under the keys of `prompts`, and the keys whose reply came but could not be read."""
        if not prompts:
            return {}, []
        # An unreadable first reply is stored so that a rerun goes straight to the second asking and its verdict.
        self._backend.cache.keep = lambda reply: not last or read_ruling(question, reply).values is not None
        opening = f"{QUESTIONS[question][0].label.title()}:" if last else ""
        label = f"Judging {question}{' again' if last else ''}"
        found = self._backend.complete(list(prompts.values()), self._max_tokens, label, opening)
        replies = dict(zip(prompts, found, strict=True))
        rulings = {key: read_ruling(question, reply) for key, reply in replies.items()}
        return rulings, [key for key, reply in replies.items() if not reply.error and rulings[key].values is None]


def make_judge(args: Mapping[str, str]) -> Judge:
    """The judge that `JUDGE_SETTINGS` describe. No model loads and no request is sent until it is asked."""
    return Judge(args)
