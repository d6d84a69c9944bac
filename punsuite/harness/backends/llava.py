"""`llava` without the old LLaVA repository: the same weights, as converted for transformers."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from punsuite.chat.pictures import Picture
from punsuite.chat.request import Message, Request
from punsuite.chat.values import switch
from punsuite.errors import InputError
from punsuite.harness.backends.hf import HfModel
from punsuite.harness.backends.local.prompts import pixels_of
from punsuite.reply import Reply

log = logging.getLogger(__name__)

_CONVERTED = {
    "liuhaotian/llava-v1.5-7b": "llava-hf/llava-1.5-7b-hf",
    "liuhaotian/llava-v1.5-13b": "llava-hf/llava-1.5-13b-hf",
    "liuhaotian/llava-v1.6-mistral-7b": "llava-hf/llava-v1.6-mistral-7b-hf",
    "liuhaotian/llava-v1.6-vicuna-7b": "llava-hf/llava-v1.6-vicuna-7b-hf",
    "liuhaotian/llava-v1.6-vicuna-13b": "llava-hf/llava-v1.6-vicuna-13b-hf",
    "liuhaotian/llava-v1.6-34b": "llava-hf/llava-v1.6-34b-hf",
    "lmms-lab/llama3-llava-next-8b": "llava-hf/llama3-llava-next-8b-hf",
    "lmms-lab/llava-next-72b": "llava-hf/llava-next-72b-hf",
    "lmms-lab/llava-next-110b": "llava-hf/llava-next-110b-hf",
}
_OLD_ARGUMENTS = (
    "conv_template",
    "model_name",
    "truncation",
    "truncate_context",
    "use_cache",
    "tie_weights",
    "customized_config",
    "use_flash_attention_2",
    "multimodal",
)


class LlavaModel(HfModel):
    """The original pads a picture to a square for LLaVA-1.5, where transformers would crop its ends off."""

    default_name = "llava-hf/llava-1.5-7b-hf"

    def __init__(self, pretrained: str = default_name, *, pad_to_square: bool = True, **arguments: Any) -> None:
        weights = converted_name(str(pretrained))
        ignored = [name for name in _OLD_ARGUMENTS if name in arguments]
        log.warning(
            "The `llava` package is not installed, so punsuite runs %s with transformers (vpun_hf)%s.%s",
            weights,
            f", in place of {pretrained}" if weights != str(pretrained) else "",
            f" Ignored, as the checkpoint's own settings apply: {', '.join(ignored)}." if ignored else "",
        )
        super().__init__(weights, **{name: value for name, value in arguments.items() if name not in ignored})
        self._pads = switch("pad_to_square", pad_to_square) and self._checkpoint.model_type == "llava"

    @property
    def settings(self) -> dict[str, Any]:
        return {**super().settings, "pad_to_square": self._pads}

    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        if self._pads:
            requests = [_Squared(**vars(request), ground=self._mean_colour) for request in requests]
        return super().answer(requests, progress)

    @cached_property
    def _mean_colour(self) -> tuple[int, ...]:
        return tuple(int(255 * part) for part in self._checkpoint.load_processor().image_processor.image_mean)


@dataclass(frozen=True)
class _Squared(Request):
    """A request whose pictures are each in the middle of a square. One that was square keeps its journal key."""

    ground: tuple[int, ...] = ()

    def turns(self) -> tuple[Message, ...]:
        return tuple(Message(turn.role, tuple(map(self._squared, turn.parts))) for turn in super().turns())

    def _squared(self, part: str | Picture) -> str | Picture:
        if isinstance(part, str) or (image := pixels_of(part)).width == image.height:
            return part
        side = max(image.size)
        square = Image.new("RGB", (side, side), self.ground)
        square.paste(image, ((side - image.width) // 2, (side - image.height) // 2))
        return Picture(square)


def converted_name(pretrained: str) -> str:
    if Path(pretrained).exists():
        return pretrained
    if pretrained.startswith("liuhaotian/") and pretrained.lower() not in _CONVERTED:
        raise InputError(
            f"{pretrained} has no known transformers version, and needs the `llava` package. "
            f"These run without it: {', '.join(_CONVERTED)}."
        )
    return _CONVERTED.get(pretrained.lower(), pretrained)
