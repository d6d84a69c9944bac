"""`llava` without the old LLaVA repository: the same weights, as converted for transformers."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

from punsuite.errors import InputError
from punsuite.harness.backends.hf import HfModel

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
    default_name = "llava-hf/llava-1.5-7b-hf"

    def __init__(self, pretrained: str = default_name, **arguments: Any) -> None:
        weights = converted_name(str(pretrained))
        ignored = [name for name in _OLD_ARGUMENTS if name in arguments]
        log.warning(
            "The `llava` package is not installed, so punsuite runs %s with transformers (vpun_hf)%s.%s",
            weights,
            f", in place of {pretrained}" if weights != str(pretrained) else "",
            f" Ignored, as the checkpoint's own settings apply: {', '.join(ignored)}." if ignored else "",
        )
        super().__init__(weights, **{name: value for name, value in arguments.items() if name not in ignored})


def converted_name(pretrained: str) -> str:
    if Path(pretrained).exists():
        return pretrained
    if pretrained.startswith("liuhaotian/") and pretrained.lower() not in _CONVERTED:
        raise InputError(
            f"{pretrained} has no known transformers version, and needs the `llava` package. "
            f"These run without it: {', '.join(_CONVERTED)}."
        )
    return _CONVERTED.get(pretrained.lower(), pretrained)
