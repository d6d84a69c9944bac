"""From a conversation to tensors, by the checkpoint's own chat template and processor."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.chat.pictures import Picture
from punsuite.chat.request import Message, pictures_of
from punsuite.errors import InputError
from punsuite.harness.backends.local.reuse import remember_calls
from punsuite.parsing.thinking import split_thinking

log = logging.getLogger(__name__)

_THINKING_SWITCHES = ("enable_thinking", "thinking")
_GREETING = [{"role": "user", "content": [{"type": "text", "text": "Hello"}]}]


class Prompter:
    """`opened_thinking` is the mark with which the template opens a thinking block for the model, if it does."""

    def __init__(
        self, processor: Any, image_options: Mapping[str, Any], template_options: Mapping[str, Any] | None = None
    ) -> None:
        self.tokenizer = processor.tokenizer
        self._processor = processor
        self._image_options = image_options
        self._template_options = template_options or {}
        self.opened_thinking = _opened_thinking(processor, self._template_options)
        self._lost_roles: set[str] = set()
        self._pixels: dict[str, Any] = {}
        remember_calls(processor.image_processor, "preprocess")

    def inputs(self, conversations: Sequence[Sequence[Message]]) -> Any:
        """A left-padded batch. Either every conversation has images, or none has."""
        texts = [self._text(turns) for turns in conversations]
        pictures = [pictures_of(turns) for turns in conversations]
        wanted = {picture.digest: picture for row in pictures for picture in row}
        self._pixels = {name: self._pixels.get(name) or pixels_of(picture) for name, picture in wanted.items()}
        options = {"padding": True, "return_tensors": "pt"}
        if self.tokenizer.bos_token and texts[0].startswith(self.tokenizer.bos_token):
            options["add_special_tokens"] = False
        if not wanted:
            return self._processor(text=texts, **options)
        images = [[self._pixels[picture.digest] for picture in row] for row in pictures]
        try:
            return self._processor(text=texts, images=images, **options, **self._image_options)
        except (ValueError, TypeError):
            # Many processors of transformers 4 take all the batch's images in one list.
            flat = [image for row in images for image in row]
            return self._processor(text=texts, images=flat, **options, **self._image_options)

    def _text(self, turns: Sequence[Message]) -> str:
        messages = [{"role": turn.role, "content": [self._part(part) for part in turn.parts]} for turn in turns]
        text = _render(self._processor, messages, **self._template_options)
        for turn in turns:
            lost = any(self._part(part).get("text", "").strip() not in text for part in turn.parts)
            if lost and turn.role not in self._lost_roles:
                self._lost_roles.add(turn.role)
                log.warning("This model's chat template drops or rewrites the text of %s messages.", turn.role)
        return text

    def _part(self, part: str | Picture) -> dict[str, str]:
        if isinstance(part, Picture):
            return {"type": "image"}
        # Some benchmarks write the placeholder into the question. The template adds its own for each image.
        return {"type": "text", "text": part.replace(str(getattr(self._processor, "image_token", "")), "")}


def pixels_of(picture: Picture) -> Any:
    from transformers.image_utils import load_image

    return load_image(picture.link) if picture.link else picture.pixels()


def thinking_switch(processor: Any, wanted: bool) -> dict[str, bool]:
    """The chat template's variable that turns thinking on or off."""
    for name in _THINKING_SWITCHES:
        is_mentioned = re.search(rf"\b{name}\b", str(processor.chat_template))
        if is_mentioned and len({_render(processor, _GREETING, **{name: on}) for on in (True, False)}) > 1:
            return {name: wanted}
    raise InputError("This model's chat template has no thinking switch. Leave out enable_thinking.")


def _opened_thinking(processor: Any, options: Mapping[str, Any]) -> str:
    asked, prompted = (_render(processor, _GREETING, add_generation_prompt=on, **options) for on in (False, True))
    opening = prompted[len(os.path.commonprefix([asked, prompted])) :]
    ends = (opening[start:] for start in reversed(range(len(opening))))
    return next((end for end in ends if split_thinking(end).cut_off), "")


def _render(processor: Any, messages: Any, **options: Any) -> str:
    return processor.apply_chat_template(messages, **{"add_generation_prompt": True, **options}, tokenize=False)
