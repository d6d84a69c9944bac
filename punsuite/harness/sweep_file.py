"""Reading a sweep's YAML file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from punsuite.errors import InputError
from punsuite.files.encoding import decode
from punsuite.harness.model_choice import ModelChoice, typed_pairs

_MODEL_KEYS = ("name", "model", "model_args", "family", "size", "gen_kwargs", "batch_size", "device", "seed")
_PATH_KEYS = ("data", "template", "include_path")
_FLAG_KEYS = (
    *_PATH_KEYS,
    *("tasks", "subset", "prompts", "limit", "offset", "system_instruction", "num_fewshot", "task_args"),
    *("metrics", "metric_args", "hop_matcher", "judge_model", "judge_base_url"),
)


@dataclass(frozen=True)
class SweepFile:
    """`flags` holds the file's other keys as the command line would give them."""

    models: tuple[ModelChoice, ...]
    flags: Mapping[str, str]


def read_sweep(path: Path) -> SweepFile:
    content = _parse(path)
    if isinstance(content, list):
        content = {"models": content}
    if not isinstance(content, dict) or not isinstance(content.get("models"), list) or not content["models"]:
        raise InputError(f"{path} needs a `models:` list; `punsuite sweep --help` shows an example")
    _check_keys(content, ("models", *_FLAG_KEYS), str(path))
    models = tuple(_model(entry, f"{path}, model {number}") for number, entry in enumerate(content["models"], 1))
    name, count = Counter(model.given_name or model.backend for model in models).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}: {count} models are called '{name}'; give each its own `name`")
    flags = {key: _as_flag(content[key]) for key in _FLAG_KEYS if content.get(key) is not None}
    beside = {key: path.parent / flags[key] for key in _PATH_KEYS if key in flags}
    return SweepFile(models, {**flags, **{key: str(found) for key, found in beside.items() if found.exists()}})


def _parse(path: Path) -> Any:
    if not path.is_file():
        raise InputError(f"{path} does not exist; `punsuite sweep --help` shows what to put in it")
    try:
        return yaml.safe_load(decode(path.read_bytes(), path))
    except yaml.YAMLError as error:
        # The error's own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place} is not valid YAML: {getattr(error, 'problem', 'unreadable text')}") from error


def _model(entry: Any, place: str) -> ModelChoice:
    if not isinstance(entry, dict) or not {"model", "model_args"} & set(entry):
        raise InputError(f"{place} needs `model` (the back end) and `model_args`")
    _check_keys(entry, _MODEL_KEYS, place)
    texts: dict[str, Any] = {
        key: str(entry[key]) for key in ("name", "family", "size", "batch_size", "device") if entry.get(key) is not None
    }
    seed = str(entry.get("seed", ModelChoice.seed))
    if not re.fullmatch(r"\d{1,9}", seed):
        raise InputError(f"{place}: `seed` must be a whole number")
    return ModelChoice(
        backend=str(entry.get("model", ModelChoice.backend)),
        args=_pairs(entry.get("model_args"), f"{place}: `model_args`"),
        gen_kwargs=_pairs(entry.get("gen_kwargs"), f"{place}: `gen_kwargs`"),
        seed=int(seed),
        **texts,
    )


def _pairs(value: Any, place: str) -> dict[str, Any]:
    return dict(value) if isinstance(value, dict) else typed_pairs(_as_flag(value or ""), place)


def _as_flag(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key}={each}" for key, each in value.items()]
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _check_keys(entry: Mapping[str, Any], known: tuple[str, ...], place: str) -> None:
    if unknown := [key for key in entry if key not in known]:
        raise InputError(f"{place}: unknown key '{unknown[0]}'; use {', '.join(known)}")
