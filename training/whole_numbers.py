"""Faster training: compiled layers, whose frozen weights multiply in 8 bits, forwards and backwards.

Grading stays in float32, since rounding would turn the last bits of another processor's sums into other verdicts.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from punsuite.metrics.hops.learned.network import Network


def is_faster_here() -> bool:
    processor = Path("/proc/cpuinfo")
    return processor.exists() and "avx512_vnni" in processor.read_text()


def convert(network: Network) -> None:
    for layer in network.layers:
        for linear in layer.children():
            if hasattr(linear, "frozen"):
                linear.frozen = _Rounded(linear.frozen.weight)
        layer.compile(dynamic=True)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers, and each row's unit."""
    unit = rows.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (rows * (1 / unit)).round().to(torch.int8), unit


def _times(inputs: Tensor, weight: Tensor, weight_unit: Tensor) -> Tensor:
    whole, unit = _rounded(inputs.flatten(0, -2))
    return (torch._int_mm(whole, weight.T) * unit * weight_unit.T).unflatten(0, inputs.shape[:-1])


class _Rounded(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.both_ways = (*_rounded(weight), *_rounded(weight.T.contiguous()))

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, *self.both_ways)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, unit: Tensor, *transposed: Tensor) -> Tensor:
        context.save_for_backward(*transposed)
        return _times(inputs, weight, unit)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return _times(gradient, *context.saved_tensors), None, None, None, None
