"""Which model to evaluate, and how it is named and recorded. Nothing here loads one."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.chat.secrets import holds_secret, public
from punsuite.chat.values import typed
from punsuite.tasks.options import split_pairs

_NAMING_KEYS = ("pretrained", "model", "model_version", "model_name", "model_path")
_ASKS_A_SERVER = re.compile("api|openai|gpt")


@dataclass(frozen=True)
class ModelChoice:
    """`backend` is an lmms-eval `--model`, and `args` its `--model_args`. `name`, `family` and `size` label tables.

    `price` is in dollars for a million input and output tokens.
    """

    backend: str = "vpun_hf"
    args: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None
    family: str | None = None
    size: str | None = None
    batch_size: str | None = None
    device: str | None = None
    gen_kwargs: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 1234
    price: tuple[float, float] | None = None

    @property
    def given_name(self) -> str | None:
        return self.name or next((str(self.args[key]) for key in _NAMING_KEYS if self.args.get(key)), None)

    @property
    def info(self) -> dict[str, str]:
        return {key: value for key, value in (("family", self.family), ("size", self.size)) if value}

    @property
    def is_local_checkpoint(self) -> bool:
        return any(Path(str(self.args[key])).expanduser().exists() for key in _NAMING_KEYS if self.args.get(key))

    @property
    def server_from_environment(self) -> str | None:
        """The address that a variable gives in place of `base_url`, without secrets."""
        if self.args.get("base_url") or not _ASKS_A_SERVER.search(self.backend):
            return None
        return public("base_url", os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE") or None)

    def recorded(self) -> dict[str, Any]:
        """The settings for a summary, without secrets."""
        args = {key: public(key, value) for key, value in self.args.items()}
        return {"backend": self.backend, "model_args": args, "seed": self.seed, "server": self.server_from_environment}


def typed_pairs(text: str | None, flag: str) -> dict[str, Any]:
    """`key=value,...`. Names and secrets stay text."""
    pairs = split_pairs(text, flag)
    return {
        key: value if key in _NAMING_KEYS or holds_secret(key, value) else typed(value) for key, value in pairs.items()
    }
