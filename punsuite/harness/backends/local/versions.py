"""What depends on the installed release of transformers, which is the user's choice and not ours."""

from __future__ import annotations

import importlib
import logging
from typing import Any

import transformers
from packaging.version import Version

from punsuite.errors import InputError

log = logging.getLogger(__name__)

# The tests compare each of these with `generate`. In all, attention is causal and text follows images plainly.
FAMILIES = (
    "idefics3",
    "smolvlm",
    "llava",
    "llava_next",
    "llava_onevision",
    "qwen2_vl",
    "qwen2_5_vl",
    "qwen3_vl",
    "internvl",
)
_OLDEST = (4, 45)
# Our decoder builds on the cache classes of this major release.
_DECODER_FITS = 5


def installed() -> tuple[int, ...]:
    return Version(transformers.__version__).release


def auto_class() -> tuple[Any, Any]:
    """The class that loads image-text models, and the architectures that it knows."""
    from transformers.models.auto import modeling_auto

    if installed() < _OLDEST:
        raise InputError(
            f"vpun_hf needs transformers {_OLDEST[0]}.{_OLDEST[1]} or later, and this is {transformers.__version__}. "
            "Use one of lmms-eval's own back ends, or serve the model and use vpun_api."
        )
    if hasattr(transformers, "AutoModelForImageTextToText"):
        return transformers.AutoModelForImageTextToText, modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
    return modeling_auto.AutoModelForVision2Seq, modeling_auto.MODEL_FOR_VISION_2_SEQ_MAPPING_NAMES


def own_decoder() -> Any:
    """The module with our decoder, or None on a release that it does not fit."""
    try:
        if installed()[0] == _DECODER_FITS:
            return importlib.import_module("punsuite.harness.backends.local.shared")
    except ImportError:
        log.debug("The decoder cannot be imported.", exc_info=True)
    log.info("With transformers %s, replies come from the model's own `generate`.", transformers.__version__)
    return None


def advice(saved_with: str | None) -> str:
    """What to say of a checkpoint that fails to load, if a later release wrote it."""
    if not saved_with or Version(saved_with).release[:2] <= installed()[:2]:
        return ""
    return (
        f" It was saved with transformers {saved_with}, and this is {transformers.__version__}: "
        "install that release or a later one, or serve the model and use vpun_api."
    )
