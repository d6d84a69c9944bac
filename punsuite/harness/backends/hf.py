"""`vpun_hf`: any transformers image-text model, on a CPU, CUDA or MPS."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from punsuite.chat.pictures import UnreadableImageError
from punsuite.chat.progress import Tally
from punsuite.chat.request import Keys, Request, pictures_of
from punsuite.chat.values import switch, whole_number
from punsuite.errors import InputError
from punsuite.harness.backends.base import Backend, argument_names, journal_path, reject_unknown
from punsuite.harness.backends.local import hardware
from punsuite.harness.backends.local.checkpoint import Checkpoint
from punsuite.harness.backends.local.draft import Job, check_settings
from punsuite.harness.backends.local.engine import Engine
from punsuite.harness.backends.local.prompts import Prompter, thinking_switch
from punsuite.harness.backends.local.versions import FAMILIES, installed
from punsuite.journal import Journal
from punsuite.metrics.pretrained import dtype_argument
from punsuite.reply import Reply

log = logging.getLogger(__name__)

DEFAULT_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
_SPLITTING_OPTIONS = {
    "idefics2": "do_image_splitting",
    "idefics3": "do_image_splitting",
    "smolvlm": "do_image_splitting",
    "internvl": "crop_to_patches",
}
_SPREADING_MAPS = ("auto", "balanced", "balanced_low_0", "sequential")


class HfModel(Backend):
    """docs/local-models.md explains the arguments. The weights are loaded when the first request needs them."""

    default_name = DEFAULT_MODEL

    def __init__(
        self,
        pretrained: str | os.PathLike[str] = DEFAULT_MODEL,
        *,
        revision: str | None = None,
        device: str | None = None,
        device_map: str | None = None,
        dtype: str | None = None,
        batch_size: int | str | None = None,
        max_batch_size: int | None = None,
        image_splitting: bool | None = None,
        max_pixels: int | None = None,
        thinking_tokens: int | None = None,
        enable_thinking: bool | None = None,
        share_prefix: bool = True,
        attn_implementation: str | None = None,
        trust_remote_code: bool = False,
        journal: str | os.PathLike[str] | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__()
        reject_unknown("vpun_hf", unknown, argument_names(HfModel.__init__))
        self._spread = device_map if device_map in _SPREADING_MAPS else None
        self.device = hardware.choose_device(device if self._spread or not device_map else device_map)
        if self._join_ranks(cpu=self.device.type != "cuda") and self._spread:
            raise InputError(f"device_map={device_map} spreads one model over all GPUs. Use it without a launcher.")
        self._dtype = hardware.choose_dtype(dtype, self.device)
        self._batch_size = hardware.choose_batch_size(batch_size, max_batch_size, self.device)
        self._share_prefix = switch("share_prefix", share_prefix)
        self._attention = attn_implementation
        self._checkpoint = Checkpoint(
            str(pretrained), str(revision) if revision else None, switch("trust_remote_code", trust_remote_code)
        )
        self._splitting = self._choose_splitting(image_splitting)
        self._max_pixels = None if max_pixels is None else whole_number("max_pixels", max_pixels, least=1)
        if self._max_pixels and "qwen" not in self._checkpoint.model_type:
            raise InputError(f"max_pixels is for Qwen-VL models, and {pretrained} is not one.")
        if self._max_pixels and installed() < (5,):
            raise InputError("max_pixels needs transformers 5. Set it in the checkpoint's preprocessor_config.json.")
        self._room = None if thinking_tokens is None else whole_number("thinking_tokens", thinking_tokens)
        self._thinking = None if enable_thinking is None else switch("enable_thinking", enable_thinking)
        self._template_options = {}
        if self._thinking is not None:
            self._template_options = thinking_switch(self._checkpoint.load_processor(), self._thinking)
        self._engine: Engine | None = None
        self.model_name = Path(self._checkpoint.source).name if self._checkpoint.is_local else str(pretrained)
        self.journal = Journal(journal_path(journal))

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "pretrained": self._checkpoint.source,
            **self._shapes_replies(),
            "device_map": self._spread,
            "batch_size": self._engine.batch_size if self._engine else self._batch_size,
            "share_prefix": self._engine.shares_prefix if self._engine else self._share_prefix,
        }

    def answer(self, requests: Sequence[Request], progress: str | None) -> list[Reply]:
        for request in requests:
            check_settings(request.generation)

        def done(job: Job, reply: Reply) -> None:
            self.journal.put(job.key, reply)
            tally.add(job.index, reply)

        with self.journal, Tally(len(requests), progress) as tally:
            if jobs := self._jobs(requests, tally):
                self._load().run(jobs, done)
        return tally.replies

    def clean(self) -> None:
        if self.device.type != "cpu":
            hardware.release_memory()

    def close(self) -> None:
        self._engine = None
        hardware.release_memory()

    def _jobs(self, requests: Sequence[Request], tally: Tally) -> list[Job]:
        """The requests that need the model, grouped by image."""
        source = None if self._checkpoint.is_local else self._checkpoint.source
        keys = Keys([source, self._shapes_replies(), version("transformers")])
        by_images: dict[tuple[str, ...], list[Job]] = {}
        for index, request in enumerate(requests):
            try:
                turns = request.turns()
            except UnreadableImageError as error:
                tally.add(index, Reply(None, error=str(error)))
                continue
            key = keys.next(request, turns)
            if (known := self.journal.get(key)) is not None:
                tally.add(index, known, reused=True)
            else:
                images = tuple(picture.digest for picture in pictures_of(turns))
                by_images.setdefault(images, []).append(Job(index, request, key, images, self._room))
        return [job for jobs in by_images.values() for job in jobs]

    def _shapes_replies(self) -> dict[str, Any]:
        thinking = {"thinking_tokens": self._room, "enable_thinking": self._thinking}
        return {
            "revision": self._checkpoint.revision,
            "device": self.device.type,
            "dtype": self._dtype,
            "image_splitting": self._splitting,
            "max_pixels": self._max_pixels,
            "attn_implementation": self._attention,
            # Only where they are given, so that the keys in older journals still fit.
            **{name: value for name, value in thinking.items() if value is not None},
        }

    def _choose_splitting(self, wanted: object) -> bool | None:
        """None leaves it to the checkpoint."""
        option = _SPLITTING_OPTIONS.get(self._checkpoint.model_type)
        if wanted is None:
            # Splitting makes 17 tiles of an image, each of which takes a CPU over a second.
            return False if option == "do_image_splitting" and self.device.type == "cpu" else None
        if option is None:
            raise InputError(f"image_splitting is for these architectures: {', '.join(_SPLITTING_OPTIONS)}.")
        return switch("image_splitting", wanted)

    def _image_options(self, processor: Any) -> dict[str, Any]:
        if self._max_pixels:
            # Qwen-VL's "edges" are the fewest and the most pixels.
            fewest = min(self._max_pixels, processor.image_processor.size["shortest_edge"])
            return {"size": {"shortest_edge": fewest, "longest_edge": self._max_pixels}}
        if self._splitting is None:
            return {}
        option = _SPLITTING_OPTIONS[self._checkpoint.model_type]
        # Some processors of transformers 4 ignore the argument, and others the attribute.
        setattr(processor.image_processor, option, self._splitting)
        return {option: self._splitting}

    def _load(self) -> Engine:
        if self._engine is None:
            log.info("Loading %s on %s in %s.", self.model_name, self.device, self._dtype)
            processor = self._checkpoint.load_processor()
            model = self._checkpoint.load_model(
                **dtype_argument(self._dtype),
                device_map=self._spread or self.device,
                attn_implementation=self._attention,
            )
            if self.device.type == "cpu" and self._checkpoint.model_type in FAMILIES:
                hardware.lay_out_for_cpu(model)
            prompter = Prompter(processor, self._image_options(processor), self._template_options)
            self._engine = Engine(model, prompter, self._batch_size, share_prefix=self._share_prefix)
        return self._engine
