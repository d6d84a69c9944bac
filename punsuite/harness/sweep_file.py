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
from punsuite.limits import MAX_NESTING
from punsuite.prices import parse_price
from punsuite.tasks.options import split_list

_SHARED_KEYS = ("gen_kwargs", "batch_size", "device", "seed")
_MODEL_KEYS = ("name", "model", "model_args", "family", "size", "price", *_SHARED_KEYS)
_PATH_KEYS = ("data", "template", "include_path")
_FLAG_KEYS = (
    *_PATH_KEYS,
    *("tasks", "subset", "prompts", "limit", "offset", "system_instruction", "num_fewshot", "task_args"),
    *("metrics", "metric_args", "hop_matcher", "judge_model", "judge_base_url", "repeats", "follow_up", "price"),
    *("max_cost", "answer_column", "puzzle_id_column"),
)
# YAML would turn the name 3.10 into 3.1, and the revision 0123 into 83.
_TEXT_KEYS = (
    *("name", "family", "size", "subset", "system_instruction", "judge_model", *_PATH_KEYS),
    *("model", "pretrained", "model_version", "revision", "api_key", "answer_column", "puzzle_id_column"),
)
_HOLDERS = (dict, list, tuple)
_MOST_VALUES = 1_000_000


class _Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            # YAML keeps the last one, so a forgotten dash would drop a model.
            if key.value in seen:
                problem = f"`{key.value}` is given twice (each model starts with a dash)"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
            is_text = key.value in _TEXT_KEYS or value.tag.endswith(":timestamp")
            if is_text and isinstance(value, yaml.ScalarNode) and not value.tag.endswith(":null"):
                value.tag = self.DEFAULT_SCALAR_TAG
        return node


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
    _check_keys(content, ("models", *_FLAG_KEYS, *_SHARED_KEYS), str(path))
    shared = {key: content[key] for key in _SHARED_KEYS if content.get(key) is not None}
    shared["gen_kwargs"] = _pairs(shared.get("gen_kwargs"), f"{path}: `gen_kwargs`")
    models = tuple(_model(entry, shared, f"{path}, model {place}") for place, entry in enumerate(content["models"], 1))
    name, count = Counter(model.given_name or model.backend for model in models).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}: {count} models are called '{name}'; give each its own `name`")
    flags = {key: _as_flag(content[key]) for key in _FLAG_KEYS if content.get(key) is not None}
    paths = {key: _beside(path, flags[key]) for key in _PATH_KEYS if key in flags}
    tasks = [
        _beside(path, task) if task.endswith((".yaml", ".yml")) else task for task in split_list(flags.get("tasks"))
    ]
    return SweepFile(models, {**flags, **paths, **({"tasks": ",".join(tasks)} if tasks else {})})


def _beside(path: Path, name: str) -> str:
    """`name` may end with a workbook's `#sheet`."""
    found = any((path.parent / each).exists() for each in (name, name.partition("#")[0]))
    return str(path.parent / name) if found else name


def _parse(path: Path) -> Any:
    if not path.is_file():
        raise InputError(f"{path} does not exist; `punsuite sweep --help` shows what to put in it")
    try:
        content = yaml.load(decode(path.read_bytes(), path), _Loader)
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"{path} nests more than {MAX_NESTING} levels") from None
    except (yaml.YAMLError, ValueError) as error:
        # The error's own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place} is not valid YAML: {getattr(error, 'problem', 'unreadable text')}") from error
    _check_size(content, path)
    return content


def _check_size(content: Any, path: Path) -> None:
    """With aliases, a few lines can nest without end, or stand for billions of values."""
    level, count = [content], 0
    for _ in range(MAX_NESTING):
        holders = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, _HOLDERS)]
        count += sum(map(len, holders))
        if count > _MOST_VALUES:
            break
        if not (level := [child for holder in holders for child in holder]):
            return
    raise InputError(f"{path} nests more than {MAX_NESTING} levels, or holds more than {_MOST_VALUES:,} values")


def _model(entry: Any, shared: Mapping[str, Any], place: str) -> ModelChoice:
    if not isinstance(entry, dict) or not {"model", "model_args"} & set(entry):
        raise InputError(f"{place} needs `model` (the back end) and `model_args`")
    _check_keys(entry, _MODEL_KEYS, place)
    entry = {**shared, **{key: value for key, value in entry.items() if value is not None}}
    texts: dict[str, Any] = {
        key: str(entry[key]) for key in ("name", "family", "size", "batch_size", "device") if entry.get(key) is not None
    }
    seed = str(entry.get("seed", ModelChoice.seed))
    if not re.fullmatch(r"\d{1,9}", seed):
        raise InputError(f"{place}: `seed` must be a whole number")
    return ModelChoice(
        backend=str(entry.get("model", ModelChoice.backend)),
        args=_pairs(entry.get("model_args"), f"{place}: `model_args`"),
        gen_kwargs={**shared["gen_kwargs"], **_pairs(entry["gen_kwargs"], f"{place}: `gen_kwargs`")},
        seed=int(seed),
        price=parse_price(_as_flag(entry["price"])) if "price" in entry else None,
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
