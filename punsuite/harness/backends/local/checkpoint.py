"""Finding a checkpoint, telling its versions apart, and loading it."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.harness.backends.local.hardware import is_out_of_memory

_MODEL_FILES = (".json", ".safetensors", ".bin", ".model", ".jinja", ".txt", ".py", ".tiktoken")
_SAMPLES, _SAMPLE_BYTES = 16, 4096


class Checkpoint:
    """Reads only the configuration, so a wrong name is reported before any weights are fetched."""

    def __init__(self, pretrained: str, revision: str | None, trust_remote_code: bool) -> None:
        from transformers import AutoConfig
        from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
        from transformers.utils import cached_file

        folder = Path(pretrained).expanduser()
        self.is_local = folder.is_dir()
        if self.is_local and not (folder / "config.json").is_file():
            raise InputError(f"{pretrained} is not a transformers checkpoint: it has no config.json.")
        if not self.is_local and (pretrained.startswith(("/", ".", "~")) or pretrained.count("/") > 1):
            raise InputError(f"There is no checkpoint folder {pretrained}.")
        self.source = str(folder.resolve()) if self.is_local else pretrained
        self._options = {"revision": revision, "trust_remote_code": trust_remote_code}
        try:
            config = AutoConfig.from_pretrained(self.source, **self._options)
            config_file = Path(cached_file(self.source, "config.json", revision=revision))
        except Exception as error:
            raise InputError(f"Cannot open the model {pretrained}: {_first_lines(error)}") from None
        self.model_type: str = config.model_type
        own_code = "AutoModelForImageTextToText" in getattr(config, "auto_map", {})
        if self.model_type not in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES and not own_code:
            raise InputError(
                f"{pretrained} is a {self.model_type} model, which transformers cannot run as an image-text model. "
                "Look for a version whose name ends in -hf, or serve it and use vpun_api."
            )
        # The hub's cache names each snapshot's folder after its commit.
        self.revision = _fingerprint(folder) if self.is_local else config_file.parent.name

    def load_processor(self) -> Any:
        from transformers import AutoProcessor

        try:
            processor = AutoProcessor.from_pretrained(self.source, **self._options)
        except (OSError, ValueError, ImportError) as error:
            raise InputError(f"Cannot load the processor of {self.source}: {_first_lines(error)}") from None
        if not hasattr(processor, "image_processor") or not hasattr(processor, "tokenizer"):
            raise InputError(f"{self.source} lacks its processor's files. Save the processor with the weights.")
        processor.chat_template = processor.chat_template or processor.tokenizer.chat_template
        if not processor.chat_template:
            raise InputError(f"{self.source} has no chat template. Use the model's instruction-tuned version.")
        if processor.tokenizer.pad_token is None:
            processor.tokenizer.pad_token = processor.tokenizer.eos_token
        processor.tokenizer.padding_side = "left"
        return processor

    def load_model(self, **options: Any) -> Any:
        from transformers import AutoModelForImageTextToText

        try:
            model, report = AutoModelForImageTextToText.from_pretrained(
                self.source, output_loading_info=True, **self._options, **options
            )
        except Exception as error:
            if is_out_of_memory(error):
                remedy = "Try device_map=auto or dtype=bfloat16, or serve it and use vpun_api."
                raise PunsuiteError(f"{self.source} does not fit in memory. {remedy}") from None
            raise InputError(f"Cannot load the weights of {self.source}: {_first_lines(error)}") from None
        # transformers fills these with random numbers and carries on.
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"{self.source} lacks {len(missing)} of its model's weights, such as {missing[0]}.")
        return model.eval()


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


def _first_lines(error: Exception) -> str:
    return " ".join(str(error).strip().splitlines()[:2]) or type(error).__name__
