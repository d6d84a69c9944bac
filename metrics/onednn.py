"""Runs float32 linear layers through oneDNN. On AMD processors torch's default, MKL, is half as fast."""

from __future__ import annotations

import types
from pathlib import Path
from typing import Any

import torch


def is_faster_here() -> bool:
    try:
        return torch.backends.mkldnn.enabled and "AuthenticAMD" in Path("/proc/cpuinfo").read_text() and is_usable()
    except OSError:
        return False


def is_usable() -> bool:
    """These operators serve torch's compiler and are not public, so check that they still do what we expect."""
    layer, ones = torch.nn.Linear(2, 2, device="meta"), torch.ones(1, 3, 2)
    layer.weight, layer.bias = torch.nn.Parameter(torch.tensor([[1.0, 2], [3, 4]])), torch.nn.Parameter(torch.ones(2))
    try:
        with torch.inference_mode():
            convert(layer)
            return layer(ones).tolist() == [[[4, 8]] * 3]
    except (AttributeError, RuntimeError, TypeError):
        return False


def convert(model: Any) -> None:
    """The weights keep their values, but their layout becomes opaque: the model can no longer be saved or moved."""
    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == torch.float32 and layer.weight.is_cpu:
            packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), None)
            layer.weight = torch.nn.Parameter(packed, requires_grad=False)
            layer.forward = types.MethodType(_forward, layer)


def _forward(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, layer.weight, layer.bias, "none", [], "")
