"""Loading the pretrained models behind the model-based metrics, and running them in batches."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from punsuite.errors import InputError
from punsuite.storage import without_surrogates

__all__ = ["DEVICE_SETTING", "Nli", "NliScores", "Pretrained", "batches", "load", "require_model"]

DEVICE_SETTING = {"device": "where metric models run: cpu, cuda, cuda:1, mps (default: cuda if present, else cpu)"}

_BATCH_TOKENS = 2048
_MOST_PADDING = 0.2


def require_model(name: str, setting: str, remedy: str = "") -> None:
    """Stop now if `name` cannot be had, not after a run's replies are paid for. Fetches no weights."""
    if Path(name).expanduser().is_dir():
        return
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if not isinstance(try_to_load_from_cache(name, "config.json"), str):
            hf_hub_download(name, "config.json")
    except Exception as error:
        raise unloadable(name, setting, error, remedy) from error


def unloadable(name: str, setting: str, cause: object, remedy: str = "") -> InputError:
    reason = str(cause).strip().partition("\n")[0][:200]
    return InputError(
        f"cannot load the model '{name}' ({reason}); name a Hugging Face model or a local folder with "
        f"--metric_args {setting}=NAME{remedy}"
    )


def choose_device(device: str | None) -> str:
    import torch

    if not device:
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=device)
    except Exception as error:
        raise InputError(f"device '{device}' cannot be used here; try --metric_args device=cpu") from error
    return device


def dtype_argument(dtype: str) -> dict[str, Any]:
    """`from_pretrained`'s argument for a number format, which transformers renamed in 4.56."""
    import torch
    import transformers
    from packaging.version import Version

    name = "dtype" if Version(transformers.__version__).release >= (4, 56) else "torch_dtype"
    return {name: dtype if dtype == "auto" else getattr(torch, dtype)}


def text_config(model: Any) -> Any:
    """The settings of a model's language part. transformers has had a method for it since 4.45."""
    config = model.config
    return config.get_text_config() if hasattr(config, "get_text_config") else getattr(config, "text_config", config)


@contextmanager
def quiet_loading() -> Iterator[None]:
    """Hide transformers' report of unused weights. Missing weights, which matter, are an error in `load`."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def batches(lengths: Sequence[int], label: str, budget: int = _BATCH_TOKENS) -> Iterator[list[int]]:
    """Indices in groups of like length, each of at most `budget` tokens once padded, under a progress bar."""
    from tqdm import tqdm

    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    with tqdm(total=len(order), desc=label, unit="text", delay=2, leave=False, disable=None) as bar:
        start = 0
        while start < len(order):
            longest = max(1, lengths[order[start]])
            group = order[start : start + max(1, budget // longest)]
            group = [index for index in group if longest - lengths[index] <= max(2, longest * _MOST_PADDING)]
            yield group
            start += len(group)
            bar.update(len(group))


@dataclass(frozen=True)
class Pretrained:
    tokenizer: Any
    model: Any

    @property
    def window(self) -> int:
        """The most tokens that the model reads at once."""
        config = text_config(self.model)
        positions = getattr(config, "max_position_embeddings", None) or 512
        # RoBERTa and its kin number their positions from after the padding index.
        if getattr(getattr(self.model.base_model, "embeddings", None), "padding_idx", None) is not None:
            positions -= 2
        return min(self.tokenizer.model_max_length, positions)

    def encode(self, *columns: Sequence[str]) -> list[dict[str, list[int]]]:
        """Tokenise texts, or pairs of texts given as two columns, each cut to the window."""
        if not columns[0]:
            return []
        # No token spans this many characters, and truncating a pair takes time with the square of the excess.
        most = 40 * self.window
        texts = [[without_surrogates(text[:most]) for text in column] for column in columns]
        encoded = self.tokenizer(*texts, truncation=True, max_length=self.window)
        return [{key: encoded[key][index] for key in encoded} for index in range(len(columns[0]))]

    def padded(self, rows: Sequence[dict[str, list[int]]]) -> Any:
        return self.tokenizer.pad(list(rows), padding_side="right", return_tensors="pt").to(self.model.device)

    def logits(self, label: str, *columns: Sequence[str]) -> Any:
        """A classifier's float32 logits, one row for each text or pair. Each distinct input runs once."""
        import torch

        inputs = list(zip(*columns, strict=True))
        distinct = {key: index for index, key in enumerate(dict.fromkeys(inputs))}
        rows = self.encode(*([key[side] for key in distinct] for side in range(len(columns))))
        found = torch.empty(len(rows), self.model.config.num_labels)
        for group in batches([len(row["input_ids"]) for row in rows], label):
            with torch.no_grad():
                found[group] = self.model(**self.padded([rows[index] for index in group])).logits.float().cpu()
        return found[[distinct[key] for key in inputs]]


@lru_cache(maxsize=6)
def load(name: str, kind: str, setting: str, device: str | None = None, dtype: str = "float32") -> Pretrained:
    """`kind` is a transformers auto class, and `setting` the `--metric_args` key that errors point to."""
    import transformers

    place = choose_device(device)
    source = str(Path(name).expanduser()) if name.startswith("~") else name
    try:
        with quiet_loading():
            from_pretrained = getattr(transformers, kind).from_pretrained
            model, report = from_pretrained(source, **dtype_argument(dtype), output_loading_info=True)
            tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    except Exception as error:
        raise unloadable(name, setting, error) from error
    # transformers fills missing weights at random, which would give scores that look real.
    missing = sorted(key for key in report["missing_keys"] if kind != "AutoModel" or "pooler" not in key)
    if missing:
        raise unloadable(name, setting, f"as an {kind} it lacks weights such as {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise unloadable(name, setting, "it has no tokenizer files")
    return Pretrained(tokenizer, model.to(place).eval())


class NliScores(NamedTuple):
    entailment: float
    contradiction: float


class Nli:
    """A natural language inference model. Its classes are found by name, since their order differs between models."""

    def __init__(self, name: str, setting: str = "nli_model", device: str | None = None) -> None:
        self._pretrained = load(name, "AutoModelForSequenceClassification", setting, device)
        labels = {label.lower(): int(index) for index, label in self._pretrained.model.config.id2label.items()}
        if not set(NliScores._fields) <= set(labels):
            cause = f"its classes are {', '.join(labels)}, and entailment and contradiction are needed"
            raise unloadable(name, setting, cause)
        self._classes = [labels[field] for field in NliScores._fields]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[NliScores]:
        """For each (premise, hypothesis), in order."""
        logits = self._pretrained.logits("Inference", [pair[0] for pair in pairs], [pair[1] for pair in pairs])
        return [NliScores(*row) for row in logits.softmax(-1)[:, self._classes].tolist()]
