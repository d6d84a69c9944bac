"""Which model to evaluate, and how it is named and recorded. Nothing here loads one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from punsuite.tasks.options import split_pairs

_NAMING_KEYS = ("pretrained", "model", "model_version", "model_name", "model_path")
_SECRET_KEY = re.compile(r"(key|token|secret|password|headers?)$", re.IGNORECASE)
_URL_SECRET = re.compile(r"(?<=://)[^/@\s]+@|(?<=\?)\S+")


@dataclass(frozen=True)
class ModelChoice:
    """`backend` is an lmms-eval `--model`, and `args` its `--model_args`. `name`, `family` and `size` label tables."""

    backend: str = "vpun_hf"
    args: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None
    family: str | None = None
    size: str | None = None
    batch_size: str | None = None
    device: str | None = None
    gen_kwargs: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 1234

    @property
    def given_name(self) -> str | None:
        return self.name or next((str(self.args[key]) for key in _NAMING_KEYS if self.args.get(key)), None)

    @property
    def info(self) -> dict[str, str]:
        return {key: value for key, value in (("family", self.family), ("size", self.size)) if value}

    @property
    def is_local_checkpoint(self) -> bool:
        return any(Path(str(self.args[key])).expanduser().exists() for key in _NAMING_KEYS if self.args.get(key))

    def recorded(self) -> dict[str, Any]:
        """The settings for a summary, without secrets."""
        args = {key: _public(key, value) for key, value in self.args.items()}
        return {"backend": self.backend, "model_args": args, "seed": self.seed}


def _public(key: str, value: Any) -> Any:
    if _SECRET_KEY.search(key):
        return "[redacted]"
    return _URL_SECRET.sub("", value) if isinstance(value, str) and "://" in value else value


def typed_pairs(text: str | None, flag: str) -> dict[str, Any]:
    """`key=value,...` with numbers and booleans converted as lmms-eval does it."""
    pairs = split_pairs(text, flag)
    return {
        key: value if key in _NAMING_KEYS or _SECRET_KEY.search(key) else _typed(value) for key, value in pairs.items()
    }


def _typed(value: str) -> Any:
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if re.fullmatch(r"-?\d+", value):
        return int(value)
    return float(value) if re.fullmatch(r"-?(\d+\.\d*|\.\d+|\d+(\.\d+)?[eE]-\d+)", value) else value
