"""Finding a checkpoint, telling its versions apart, and loading it."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.backends.local import versions
from punsuite.harness.backends.local.hardware import is_out_of_memory

_MODEL_FILES = (".json", ".safetensors", ".bin", ".model", ".jinja", ".txt", ".py", ".tiktoken")
_SAMPLES, _SAMPLE_BYTES = 16, 4096


class Checkpoint:
    """Reads only the configuration, so a wrong name is reported before any weights are fetched."""

    def __init__(self, pretrained: str, revision: str | None, trust_remote_code: bool) -> None:
        from transformers import AutoConfig
        from transformers.utils import cached_file

        self._auto_class, known_types = versions.auto_class()
        folder = Path(pretrained).expanduser()
        self.is_local = folder.is_dir()
        if self.is_local and not (folder / "config.json").is_file():
            raise InputError(f"{pretrained} is not a transformers checkpoint: it has no config.json.")
        if not self.is_local and (pretrained.startswith(("/", ".", "~")) or pretrained.count("/") > 1):
            raise InputError(f"There is no checkpoint folder {pretrained}.")
        self.source = str(folder.resolve()) if self.is_local else pretrained
        self._options = {"revision": revision, "trust_remote_code": trust_remote_code}
        self._advice = ""
        try:
            config_file = Path(cached_file(self.source, "config.json", revision=revision))
            self._advice = versions.advice(json.loads(config_file.read_bytes()).get("transformers_version"))
            config = AutoConfig.from_pretrained(self.source, **self._options)
        except Exception as error:
            raise self._unloadable(f"Cannot open the model {pretrained}", error) from None
        self.model_type: str = config.model_type
        own_code = self._auto_class.__name__ in getattr(config, "auto_map", {})
        if self.model_type not in known_types and not own_code:
            raise InputError(
                f"{pretrained} is a {self.model_type} model, which transformers cannot run as an image-text model."
                + (self._advice or " Look for a version whose name ends in -hf, or serve it and use vpun_api.")
            )
        # The hub's cache names each snapshot's folder after its commit.
        self.revision = _fingerprint(folder) if self.is_local else config_file.parent.name

    def load_processor(self) -> Any:
        from transformers import AutoProcessor

        try:
            processor = AutoProcessor.from_pretrained(self.source, **self._options)
        except Exception as error:
            raise self._unloadable(f"Cannot load the processor of {self.source}", error) from None
        if not hasattr(processor, "image_processor") or not hasattr(processor, "tokenizer"):
            raise InputError(f"{self.source} lacks its processor's files. Save it with the weights.{self._advice}")
        processor.chat_template = processor.chat_template or processor.tokenizer.chat_template
        if not processor.chat_template:
            raise InputError(
                f"{self.source} has no chat template. Use the model's instruction-tuned version.{self._advice}"
            )
        if processor.tokenizer.pad_token is None:
            processor.tokenizer.pad_token = processor.tokenizer.eos_token
        processor.tokenizer.padding_side = "left"
        return processor

    def load_model(self, **options: Any) -> Any:
        try:
            model, report = self._auto_class.from_pretrained(
                self.source, output_loading_info=True, **self._options, **options
            )
        except Exception as error:
            if is_out_of_memory(error):
                remedy = "Try device_map=auto or dtype=bfloat16, or serve it and use vpun_api."
                raise PunsuiteError(f"{self.source} does not fit in memory. {remedy}") from None
            raise self._unloadable(f"Cannot load the weights of {self.source}", error) from None
        # transformers fills these with random numbers and carries on.
        if missing := sorted(report["missing_keys"]):
            lack = f"{self.source} lacks {len(missing)} of its model's weights, such as {missing[0]}."
            raise InputError(lack + self._advice)
        return model.eval()

    def _unloadable(self, what: str, error: Exception) -> InputError:
        cause = " ".join(str(error).strip().splitlines()[:2]) or type(error).__name__
        return InputError(f"{what}: {cause}{self._advice}")


def _fingerprint(folder: Path) -> str:
    """Changes when a checkpoint is overwritten in place, without reading gigabytes to find out."""
    found = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.suffix in _MODEL_FILES and path.is_file()):
        stat = path.stat()
        found.update(f"{path.name} {stat.st_size} {stat.st_mtime_ns}".encode())
        with path.open("rb") as file:
            for at in range(_SAMPLES):
                file.seek(stat.st_size * at // _SAMPLES)
                found.update(file.read(_SAMPLE_BYTES))
    return f"local-{found.hexdigest()[:16]}"
