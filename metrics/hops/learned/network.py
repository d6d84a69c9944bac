"""A DeBERTa-v3 inference model with low-rank changes, which reads a reply once for all of its hops.

The forward pass is written out because each hop needs a view and positions of its own, which transformers' classes do
not take. It also lets the projections of the relative positions be computed once. A test compares the two.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from punsuite.metrics import onednn
from punsuite.metrics.hops.learned.encoding import TAGS, Encoded

_LAYERS, _HEADS, _WIDTH, _RANK = 12, 12, 768, 16
_BUCKETS, _REACH = 256, 512
_SCALE = math.sqrt(3 * _WIDTH / _HEADS)
# The layer whose vectors tie a hop to the sentence that is its evidence.
_EVIDENCE_LAYER = 5
_PADDING = -1


class Output(NamedTuple):
    """`logits` has a row for each claim, in the order of `CLASSES`. `vectors` has one for each token of each input."""

    logits: Tensor
    vectors: Tensor


class _Frozen(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weight)


class _Linear(nn.Module):
    """A frozen layer of the base model, plus the change `up @ down` that training learns."""

    def __init__(self, base: safe_open, name: str) -> None:
        super().__init__()
        self.frozen = _Frozen(base.get_tensor(f"{name}.weight"))
        self.bias = nn.Parameter(base.get_tensor(f"{name}.bias").clone())
        outputs, inputs = self.frozen.weight.shape
        self.down = nn.Parameter(torch.randn(_RANK, inputs) / math.sqrt(inputs))
        self.up = nn.Parameter(torch.zeros(outputs, _RANK))

    def merged(self) -> nn.Linear:
        weight = torch.addmm(self.frozen.weight, self.up, self.down).detach()
        layer = nn.Linear(*reversed(weight.shape), device="meta")
        layer.weight, layer.bias = nn.Parameter(weight), self.bias
        return layer

    def forward(self, inputs: Tensor) -> Tensor:
        return self.frozen(inputs) + functional.linear(functional.linear(inputs, self.down), self.up) + self.bias


def _norm(base: safe_open, name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(_WIDTH, eps=1e-7)
    norm.load_state_dict({part: base.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")})
    return norm


def _heads(vectors: Tensor) -> Tensor:
    return vectors.unflatten(-1, (_HEADS, -1)).transpose(-2, -3)


class _Layer(nn.Module):
    def __init__(self, base: safe_open, name: str, distances: Tensor) -> None:
        super().__init__()
        self.query, self.key, self.value = (
            _Linear(base, f"{name}.attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        self.mix, self.mix_norm = (
            _Linear(base, f"{name}.attention.output.dense"),
            _norm(base, f"{name}.attention.output"),
        )
        self.widen, self.narrow = _Linear(base, f"{name}.intermediate.dense"), _Linear(base, f"{name}.output.dense")
        self.norm = _norm(base, f"{name}.output")
        self.register_buffer("distance_queries", _heads(self.query(distances)).mT.detach(), persistent=False)
        self.register_buffer("distance_keys", _heads(self.key(distances)).mT.detach(), persistent=False)

    def forward(
        self, states: Tensor, first: int, end: int, buckets: Tensor, hidden: Tensor, only: Tensor | None
    ) -> Tensor:
        """`buckets` count from the distance `first`, and none reaches `end`. `only` marks the tokens to return."""
        query, key, value = _heads(self.query(states)), _heads(self.key(states)), _heads(self.value(states))
        to_place = (query @ self.distance_keys[..., first:end]).gather(-1, buckets)
        from_place = (key @ self.distance_queries[..., first:end]).gather(-1, buckets.mT).mT
        weights = ((query @ key.mT + to_place + from_place) / _SCALE + hidden).softmax(-1)
        read = (weights @ value).transpose(1, 2).flatten(2)
        if only is not None:
            states, read = states[only], read[only]
        states = self.mix_norm(states + self.mix(read))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


def _buckets(positions: Tensor) -> Tensor:
    """DeBERTa's code for the distance between each two tokens: exact when near, logarithmic when far."""
    distance, near = positions[:, :, None] - positions[:, None, :], _BUCKETS // 2
    far = (
        torch.ceil(torch.log(distance.abs().clamp(min=near) / near) / math.log((_REACH - 1) / near) * (near - 1)) + near
    )
    code = torch.where(distance.abs() <= near, distance, far.long() * distance.sign())
    return (code + _BUCKETS).clamp(0, 2 * _BUCKETS - 1)


def _padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows])


class Network(nn.Module):
    """Its `state_dict` holds only what training changes."""

    def __init__(self, base_weights: Path) -> None:
        super().__init__()
        with safe_open(base_weights, "pt") as base:
            self.register_buffer(
                "words", base.get_tensor("deberta.embeddings.word_embeddings.weight"), persistent=False
            )
            self.word_norm = _norm(base, "deberta.embeddings")
            distances = _norm(base, "deberta.encoder")(base.get_tensor("deberta.encoder.rel_embeddings.weight"))
            self.pool, self.classify = _Linear(base, "pooler.dense"), _Linear(base, "classifier")
        self.layers = nn.ModuleList()
        for number in range(_LAYERS):
            # Each layer maps the file for itself, so that its share of memory is freed as soon as it is merged.
            with safe_open(base_weights, "pt") as base:
                self.layers.append(_Layer(base, f"deberta.encoder.layer.{number}", distances))
        self.tags = nn.Parameter(torch.zeros(len(TAGS), _WIDTH))

    def for_grading(self, device: str) -> Network:
        """Fold the changes into the weights. It can then be neither trained nor saved."""
        # On inputs as short as ours, oneDNN's packed weights are faster on Intel's processors too.
        use_onednn = device == "cpu" and torch.backends.mkldnn.enabled and onednn.is_usable()
        for parent in [*self.layers, self]:
            for name, child in list(parent.named_children()):
                if isinstance(child, _Linear):
                    layer = child.merged()
                    if use_onednn:
                        onednn.convert(layer)
                    setattr(parent, name, layer)
        return self.requires_grad_(False).to(device)

    def forward(self, inputs: Sequence[Encoded]) -> Output:
        is_grading = not self.tags.requires_grad
        with torch.inference_mode(is_grading), nullcontext() if self.tags.is_cpu else self.tags.device:
            return self._read(inputs)

    def _read(self, inputs: Sequence[Encoded]) -> Output:
        owners = _padded([each.owners for each in inputs], _PADDING)
        # The reply, whose owner is 0, sees every claim. A claim sees the reply and itself.
        asker, seen = owners[:, :, None], owners[:, None, :]
        visible = ((asker == 0) | (seen == 0) | (asker == seen)) & (seen != _PADDING)
        hidden = torch.where(visible, 0.0, -1e4)[:, None]
        positions = _padded([each.positions for each in inputs])
        buckets, heads = _buckets(positions), (positions == 0) & (owners > 0)
        first, end = int(buckets.min()), int(buckets.max()) + 1
        buckets = (buckets - first)[:, None].expand(-1, _HEADS, -1, -1)

        tagged = (_padded([each.tags for each in inputs])[..., None] >> torch.arange(len(TAGS))) & 1
        states = self.word_norm(self.words[_padded([each.tokens for each in inputs])]) + tagged.float() @ self.tags
        for number, layer in enumerate(self.layers):
            states = layer(states, first, end, buckets, hidden, heads if number == _LAYERS - 1 else None)
            if number == _EVIDENCE_LAYER:
                vectors = states
        return Output(self.classify(functional.gelu(self.pool(states))), vectors)
