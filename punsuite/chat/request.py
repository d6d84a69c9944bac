"""What is asked of a model, whichever back end answers, and the key that it has in a journal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from punsuite.chat.pictures import Picture
from punsuite.errors import InputError
from punsuite.parsing.thinking import split_thinking
from punsuite.reply import Reply
from punsuite.storage import digest, without_surrogates

Messages = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Generation:
    """`options` holds further settings, such as `top_p`. A temperature of 0 is greedy."""

    max_tokens: int = 1024
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    def stop_position(self, text: str) -> int | None:
        """Where the first stop string starts. Leading white space and any thinking are passed over."""
        if not self.stop or not (split := split_thinking(text)).final or split.cut_off:
            return None
        start = max(0, text.rfind(split.final))
        return min((at for stop in self.stop if (at := text.find(stop, start)) >= 0), default=None)

    def cut(self, reply: Reply) -> Reply:
        if reply.text is None or (position := self.stop_position(reply.text)) is None:
            return reply
        return replace(reply, text=reply.text[:position], finish_reason="stop")


@dataclass(frozen=True)
class Message:
    role: str
    parts: tuple[str | Picture, ...]


Turn = Message  # Its name in release 0.1.


@dataclass(frozen=True)
class Request:
    """`messages` may be a function, so that images are held only while the request is under way.

    `label` tells apart requests that are sampled from the same messages, and `draw` counts the repeats of one
    request. `seed` goes to a server when sampling. It is no part of the journal's key, so put it in the label too.
    """

    messages: Messages | Callable[[], Messages]
    generation: Generation = Generation()
    label: str = ""
    seed: int | None = None
    draw: int = 1

    def turns(self) -> tuple[Message, ...]:
        messages = self.messages() if callable(self.messages) else self.messages
        return tuple(Message(message["role"], _parts(message["content"])) for message in messages)


class Keys:
    """Gives out journal keys. The nth copy of a request gets the nth key, so repeats never share a reply."""

    def __init__(self, model: object) -> None:
        self._model = model
        self._seen: Counter[str] = Counter()

    def next(self, request: Request, turns: Sequence[Message]) -> str:
        content = [[turn.role, [p if isinstance(p, str) else [p.digest] for p in turn.parts]] for turn in turns]
        label = request.label if request.generation.temperature > 0 else None
        later_draw = [request.draw] if request.draw > 1 else []
        key = digest([self._model, content, asdict(request.generation), label, *later_draw], 32)
        self._seen[key] += 1
        return f"{key}.{self._seen[key]}"


def pictures_of(turns: Sequence[Message]) -> list[Picture]:
    return [part for turn in turns for part in turn.parts if isinstance(part, Picture)]


def _parts(content: str | Sequence[Mapping[str, Any]]) -> tuple[str | Picture, ...]:
    if isinstance(content, str):
        return (without_surrogates(content),)
    return tuple(_part(part) for part in content)


def _part(part: Mapping[str, Any]) -> str | Picture:
    if part["type"] == "text":
        return without_surrogates(part["text"])
    if part["type"] == "image":
        return Picture(part["url"] if "url" in part else part["image"])
    if part["type"] == "image_url":
        return Picture(part["image_url"]["url"])
    raise InputError(f"This back end takes text and images, but the task sent {part['type']}. Use another back end.")
