import pytest
import torch

from punsuite.errors import InputError
from punsuite.harness.backends.local.hardware import choose_batch_size, choose_device, choose_dtype


@pytest.fixture
def machine(monkeypatch):
    def pretend(gpus=0, capability=8, macos=0):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (capability, 0))
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: macos > 0)
        monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda major, minor: macos >= major)

    return pretend


@pytest.mark.parametrize(
    ("hardware", "expected"),
    [
        ({}, ("cpu", "float32", 16)),
        ({"gpus": 1}, ("cuda", "bfloat16", 32)),
        ({"gpus": 2, "capability": 7}, ("cuda", "float16", 32)),
        ({"macos": 14}, ("mps", "bfloat16", 8)),
        ({"macos": 13}, ("mps", "float16", 8)),
    ],
)
def test_defaults(machine, hardware, expected):
    machine(**hardware)
    device = choose_device()
    assert (device.type, choose_dtype(None, device), choose_batch_size(None, None, device)) == expected


def test_the_users_choices_win(machine):
    machine(gpus=2)
    assert [str(choose_device(wanted)) for wanted in ("cpu", "cuda:1", 1)] == ["cpu", "cuda:1", "cuda:1"]
    gpu = choose_device()
    assert choose_dtype("fp16", gpu) == "float16"
    assert [choose_batch_size(*wanted, gpu) for wanted in [("4", None), ("auto:2", None), ("auto", 5)]] == [4, 32, 5]


@pytest.mark.parametrize("wanted", ["cuda:2", "mps", "gpu"])
def test_an_absent_device_is_named(machine, wanted):
    machine(gpus=2)
    with pytest.raises(InputError, match=wanted):
        choose_device(wanted)
