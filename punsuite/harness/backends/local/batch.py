"""The attention cache of the replies that are being generated together. Rows join and leave as they go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache
from transformers.cache_utils import DynamicLayer

from punsuite.harness.backends.local.draft import Draft

_SPARE_TOKENS = 64


@dataclass
class Slot:
    """A reply's row in a batch. `states` holds each layer's keys and values: (heads, tokens, width), unpadded."""

    draft: Draft
    states: list[tuple[torch.Tensor, torch.Tensor]]
    position: int


Row = Slot  # Its name in release 0.1.


class RoomyLayer(DynamicLayer):
    """Appends in place. The stock layer copies its whole content for each token, which rivals the model's own work."""

    def __init__(self, keys: Sequence[torch.Tensor], values: Sequence[torch.Tensor], spare: int) -> None:
        super().__init__()
        self.dtype, self.device, self.is_initialized = keys[0].dtype, keys[0].device, True
        self._fill(keys, values, spare)

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> tuple[torch.Tensor, torch.Tensor]:
        start, end = self.keys.shape[2], self.keys.shape[2] + keys.shape[2]
        if end > self._room[0].shape[2]:
            self._fill(list(self.keys), list(self.values), keys.shape[2] + _SPARE_TOKENS)
        self._room[0][:, :, start:end], self._room[1][:, :, start:end] = keys, values
        self._show(end)
        return self.keys, self.values

    def _fill(self, keys: Sequence[torch.Tensor], values: Sequence[torch.Tensor], spare: int) -> None:
        length = max(row.shape[1] for row in keys)
        self._room = _left_padded(keys, length, spare), _left_padded(values, length, spare)
        self._show(length)

    def _show(self, length: int) -> None:
        self.keys: torch.Tensor = self._room[0][:, :, :length]
        self.values: torch.Tensor = self._room[1][:, :, :length]


class Batch:
    def __init__(self, rows: Sequence[Slot], device: torch.device, spare: int | None = None) -> None:
        """Takes over the rows' states layer by layer, so that two whole copies are never in memory."""
        self.drafts = [row.draft for row in rows]
        self._positions = torch.tensor([row.position for row in rows], device=device)
        lengths = torch.tensor([row.states[0][0].shape[1] for row in rows], device=device)
        self._mask = torch.arange(int(lengths.max()), device=device) >= lengths.max() - lengths[:, None]
        self.cache = DynamicCache()
        while rows[0].states:
            keys, values = zip(*(row.states.pop(0) for row in rows), strict=True)
            self.cache.layers.append(RoomyLayer(keys, values, spare or _SPARE_TOKENS))

    def inputs_for(self, tokens: Sequence[Sequence[int]], filler: int) -> dict[str, torch.Tensor]:
        """The model's arguments for each row's next tokens. Shorter rows get masked filler in front of theirs."""
        width, device = max(map(len, tokens)), self._mask.device
        real = torch.tensor([[False] * (width - len(row)) + [True] * len(row) for row in tokens], device=device)
        positions = self._positions[:, None] + (real.cumsum(1) - 1).clamp(min=0)
        self._positions = positions[:, -1] + 1
        self._mask = torch.cat([self._mask, real], dim=1)
        ids = torch.tensor([[filler] * (width - len(row)) + list(row) for row in tokens], device=device)
        return {"input_ids": ids, "attention_mask": self._mask.long(), "position_ids": positions}

    def unfinished_rows(self) -> list[Slot]:
        """Takes the batch apart."""
        rows = []
        for at, draft in enumerate(self.drafts):
            if not draft.finished:
                real = self._mask[at].nonzero()[:, 0].cpu()
                # A slice is a view; only filler in the middle needs a copy.
                kept = slice(int(real[0]), None) if real[-1] - real[0] + 1 == len(real) else real
                states = [(layer.keys[at][:, kept], layer.values[at][:, kept]) for layer in self.cache.layers]
                rows.append(Slot(draft, states, int(self._positions[at])))
        self.cache.layers.clear()
        return rows


def _left_padded(rows: Sequence[torch.Tensor], length: int, spare: int) -> torch.Tensor:
    heads, _, width = rows[0].shape
    room = rows[0].new_empty(len(rows), heads, length + spare, width)
    for at, row in enumerate(rows):
        room[at, :, : length - row.shape[1]] = 0
        room[at, :, length - row.shape[1] : length] = row
    return room
