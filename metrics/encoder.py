"""Any CLIP-like transformers model: one that embeds images and texts in the same space."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.images import load_image
from punsuite.metrics.pretrained import choose_device, dtype_argument, quiet_loading, text_config
from punsuite.storage import cache_dir, digest, without_surrogates, write_atomic


class DualEncoder:
    def __init__(self, name: str, *, device: str | None = None, batch_size: int = 16) -> None:
        import transformers

        self.name, self.batch_size = name, batch_size
        try:
            place = choose_device(device)
        except InputError as error:
            raise InputError(f"device '{device}' cannot be used here; try --device cpu") from error
        source = str(Path(name).expanduser()) if name.startswith("~") else name
        try:
            with quiet_loading():
                load = transformers.AutoModel.from_pretrained
                model, report = load(source, **dtype_argument("float32"), output_loading_info=True)
                self._processor = transformers.AutoProcessor.from_pretrained(source)
        except Exception as error:
            raise self._unusable(str(error).strip().partition("\n")[0][:200]) from error
        if not all(hasattr(model, f"get_{side}_features") for side in ("image", "text")):
            raise self._unusable(f"a {type(model).__name__} does not embed both images and texts")
        # transformers fills missing weights at random, which would give scores that look real.
        if report["missing_keys"]:
            raise self._unusable(f"it lacks weights such as {min(report['missing_keys'])}")
        tokenizer = getattr(self._processor, "tokenizer", None)
        if tokenizer is None or len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise self._unusable("it has no tokenizer files")
        identity = [_tensor_digest(model.state_dict()), model.config.to_json_string(), transformers.__version__, place]
        self._cache = cache_dir() / "embeddings" / digest(identity, 24)
        self._model = model.to(place).eval()

    @property
    def revision(self) -> str | None:
        return getattr(self._model.config, "_commit_hash", None)

    def similarities(self, images: Sequence[Path], texts: Sequence[str]) -> list[list[float]]:
        """The cosine of each image (a row) with each text."""
        # Texts that differ only in what the tokenizer drops must tie exactly, so each distinct input is run once.
        tokens = self._tokens(texts)
        rows = [tuple(row) for row in tokens["input_ids"].tolist()]
        distinct = {row: index for index, row in enumerate(rows)}
        places = {row: place for place, row in enumerate(distinct)}
        text_vectors = self._embed("text", list(distinct.values()), lambda batch: self._texts(tokens, batch))
        cosines = self._embed("image", images, self._images) @ text_vectors.T
        if not cosines.isfinite().all():
            raise PunsuiteError(f"'{self.name}' gave embeddings that are not finite, so nothing can be ranked")
        return cosines[:, [places[row] for row in rows]].tolist()

    def _tokens(self, texts: Sequence[str]) -> Any:
        tokenizer, config = self._processor.tokenizer, text_config(self._model)
        length = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", None) or 64)
        # SigLIP pools its last position and was trained on full-length padding. Other models mask the padding.
        padding = "max_length" if "siglip" in self._model.config.model_type else "longest"
        clean = [without_surrogates(text) for text in texts]
        return tokenizer(clean, padding=padding, truncation=True, max_length=length, return_tensors="pt")

    def _texts(self, tokens: Any, rows: Sequence[int]) -> dict[str, Any]:
        # SigLIP was trained with no mask.
        unused = ("attention_mask",) if "siglip" in self._model.config.model_type else ()
        return {key: value[list(rows)] for key, value in tokens.items() if key not in unused}

    def _images(self, paths: Sequence[Path]) -> dict[str, Any]:
        return dict(self._processor(images=[load_image(path) for path in paths], return_tensors="pt"))

    def _embed(self, side: str, inputs: Sequence[Any], prepare: Callable[[Sequence[Any]], dict[str, Any]]) -> Any:
        import torch
        from tqdm import tqdm

        parts = []
        with tqdm(total=len(inputs), desc=self.name, unit=side, leave=False, disable=None) as bar:
            for start in range(0, len(inputs), self.batch_size):
                parts.append(self._remembered(side, prepare(inputs[start : start + self.batch_size])))
                bar.update(len(parts[-1]))
        return torch.nn.functional.normalize(torch.cat(parts), dim=-1)

    def _remembered(self, side: str, batch: Mapping[str, Any]) -> Any:
        """A batch is stored under a hash of the weights and of its own tensors, so an entry is never stale."""
        from safetensors import SafetensorError
        from safetensors.torch import load, save

        path = self._cache / f"{side}-{_tensor_digest(batch)}.v1.safetensors"
        with suppress(OSError, SafetensorError):
            return load(path.read_bytes())["vectors"]
        vectors = self._features(side, batch)
        # A cache that cannot be written costs only time.
        with suppress(OSError):
            write_atomic(path, save({"vectors": vectors}))
        return vectors

    def _features(self, side: str, batch: Mapping[str, Any]) -> Any:
        import torch

        with torch.no_grad():
            inputs = {key: value.to(self._model.device) for key, value in batch.items()}
            output = getattr(self._model, f"get_{side}_features")(**inputs)
        vectors = output if torch.is_tensor(output) else getattr(output, "pooler_output", None)
        if vectors is None or vectors.ndim != 2:
            raise self._unusable(f"it does not give one vector for each {side}")
        return vectors.float().cpu().contiguous()

    def _unusable(self, reason: str) -> InputError:
        return InputError(
            f"cannot use '{self.name}' for retrieval ({reason}); give --model a CLIP-like Hugging Face model or "
            "folder, such as google/siglip-base-patch16-224"
        )


def _tensor_digest(tensors: Mapping[str, Any]) -> str:
    combined = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        combined.update(f"{name} {tensor.dtype} {tuple(tensor.shape)}".encode())
        combined.update(tensor.contiguous().numpy())
    return combined.hexdigest()[:32]
