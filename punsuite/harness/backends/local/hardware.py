"""The device, number format, batch size and memory layout that suit this machine."""

from __future__ import annotations

import torch
from accelerate.utils import release_memory as release_memory

from punsuite.chat.values import whole_number
from punsuite.errors import InputError
from punsuite.metrics import onednn

_DTYPES = {"fp32": "float32", "float": "float32", "fp16": "float16", "half": "float16", "bf16": "bfloat16"}
_BATCH_SIZES = {"cpu": 16, "cuda": 32}
_OTHER_BATCH_SIZE = 8


def choose_device(wanted: object = None) -> torch.device:
    if wanted in (None, "", "auto"):
        wanted = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(f"cuda:{wanted}" if str(wanted).isdigit() else str(wanted))
    except RuntimeError:
        raise InputError(f"{wanted!r} is not a device. Use cpu, cuda, cuda:N or mps.") from None
    present = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    if device.type in present and (device.index or 0) >= present[device.type]:
        raise InputError(f"This machine has no device {wanted}. Leave out `device` to use the best that it has.")
    return device


def choose_dtype(wanted: object, device: torch.device) -> str:
    if wanted not in (None, "", "auto"):
        name = str(wanted).removeprefix("torch.")
        if _DTYPES.get(name, name) not in _DTYPES.values():
            raise InputError(f"dtype must be float32, bfloat16, float16 or auto, not {wanted!r}.")
        return _DTYPES.get(name, name)
    if device.type == "cuda":
        # Older cards only emulate bfloat16.
        return "bfloat16" if torch.cuda.get_device_capability(device)[0] >= 8 else "float16"
    if device.type == "mps":
        is_at_least = getattr(torch.backends.mps, "is_macos_or_newer", None)
        return "bfloat16" if is_at_least and is_at_least(14, 0) else "float16"
    # Half precision is several times slower on most CPUs.
    return "float32"


def choose_batch_size(wanted: object, most: object, device: torch.device) -> int:
    if wanted is None or str(wanted).startswith("auto"):
        wanted = _BATCH_SIZES.get(device.type, _OTHER_BATCH_SIZE)
    size = whole_number("batch_size", wanted, least=1)
    return size if most is None else min(size, whole_number("max_batch_size", most, least=1))


def lay_out_for_cpu(model: torch.nn.Module) -> None:
    """The weights keep their values. Only for architectures that are known to use their layers by calling them."""
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d):
            # Otherwise SigLIP's patches come out transposed, and each layer of the encoder copies them twice.
            layer.weight.data = layer.weight.contiguous(memory_format=torch.channels_last)
    if onednn.is_faster_here():
        onednn.convert(model)


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception class for it."""
    signs = ("out of memory", "can't allocate memory", "not enough memory", "alloc_failed", "invalid buffer size")
    return isinstance(error, torch.cuda.OutOfMemoryError | MemoryError) or any(s in str(error).lower() for s in signs)
