"""Any CLIP-like transformers model: one that embeds images and texts in the same space."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from punsuite.errors import InputError, PunsuiteError
from punsuite.images import load_image
from punsuite.metrics.pretrained import choose_device, quiet_loading
from punsuite.storage import without_surrogates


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
                model, report = load(source, dtype="float32", output_loading_info=True)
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
        text_vectors = self._embed("answer", list(distinct.values()), lambda batch: self._texts(tokens, batch))
        cosines = self._embed("image", images, self._images) @ text_vectors.T
        if not cosines.isfinite().all():
            raise PunsuiteError(f"'{self.name}' gave embeddings that are not finite, so nothing can be ranked")
        return cosines[:, [places[row] for row in rows]].tolist()

    def _tokens(self, texts: Sequence[str]) -> Any:
        tokenizer, config = self._processor.tokenizer, self._model.config.get_text_config()
        length = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", None) or 64)
        # SigLIP pools its last position and was trained on full-length padding. Other models mask the padding.
        padding = "max_length" if "siglip" in self._model.config.model_type else "longest"
        clean = [without_surrogates(text) for text in texts]
        return tokenizer(clean, padding=padding, truncation=True, max_length=length, return_tensors="pt")

    def _texts(self, tokens: Any, rows: Sequence[int]) -> Any:
        # SigLIP was trained with no mask, and reads worse with one.
        unused = ("attention_mask",) if "siglip" in self._model.config.model_type else ()
        inputs = {key: value[list(rows)].to(self._model.device) for key, value in tokens.items() if key not in unused}
        return self._model.get_text_features(**inputs)

    def _images(self, paths: Sequence[Path]) -> Any:
        inputs = self._processor(images=[load_image(path) for path in paths], return_tensors="pt")
        return self._model.get_image_features(**inputs.to(self._model.device))

    def _embed(self, unit: str, inputs: Sequence[Any], features: Callable[[Sequence[Any]], Any]) -> Any:
        import torch
        from tqdm import tqdm

        parts = []
        with torch.no_grad(), tqdm(total=len(inputs), desc=self.name, unit=unit, leave=False, disable=None) as bar:
            for start in range(0, len(inputs), self.batch_size):
                output = features(inputs[start : start + self.batch_size])
                vectors = output if torch.is_tensor(output) else getattr(output, "pooler_output", None)
                if vectors is None or vectors.ndim != 2:
                    raise self._unusable(f"it does not give one vector for each {unit}")
                parts.append(vectors.float().cpu())
                bar.update(len(vectors))
        return torch.nn.functional.normalize(torch.cat(parts), dim=-1)

    def _unusable(self, reason: str) -> InputError:
        return InputError(
            f"cannot use '{self.name}' for retrieval ({reason}); give --model a CLIP-like Hugging Face model or "
            "folder, such as google/siglip-base-patch16-224"
        )
