"""From a conversation to tensors, by the checkpoint's own chat template and processor."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from punsuite.chat.pictures import Picture
from punsuite.chat.request import Message, pictures_of
from punsuite.harness.backends.local.reuse import remember_calls

log = logging.getLogger(__name__)


class Prompter:
    def __init__(self, processor: Any, image_options: Mapping[str, Any]) -> None:
        self.tokenizer = processor.tokenizer
        self._processor = processor
        self._image_options = image_options
        self._lost_roles: set[str] = set()
        self._pixels: dict[str, Any] = {}
        remember_calls(processor.image_processor, "preprocess")

    def inputs(self, conversations: Sequence[Sequence[Message]]) -> Any:
        """A left-padded batch. Either every conversation has images, or none has."""
        texts = [self._text(turns) for turns in conversations]
        pictures = [pictures_of(turns) for turns in conversations]
        wanted = {picture.digest: picture for row in pictures for picture in row}
        self._pixels = {name: self._pixels.get(name) or _pixels(picture) for name, picture in wanted.items()}
        options = {"padding": True, "return_tensors": "pt"}
        if self.tokenizer.bos_token and texts[0].startswith(self.tokenizer.bos_token):
            options["add_special_tokens"] = False
        if not wanted:
            return self._processor(text=texts, **options)
        images = [[self._pixels[picture.digest] for picture in row] for row in pictures]
        return self._processor(text=texts, images=images, **options, **self._image_options)

    def _text(self, turns: Sequence[Message]) -> str:
        messages = [{"role": turn.role, "content": [self._part(part) for part in turn.parts]} for turn in turns]
        text = self._processor.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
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


def _pixels(picture: Picture) -> Any:
    from transformers.image_utils import load_image

    return load_image(picture.link) if picture.link else picture.pixels()
