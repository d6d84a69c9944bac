"""Skips a step that was already done on the same input, as it is for each further question about an image."""

from __future__ import annotations

import copy
import functools
import hashlib
from collections import OrderedDict
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import torch

_WORKINGS = ("last_hidden_state", "hidden_states", "attentions")


def remember_calls(owner: Any, method: str, *, budget: int = 0) -> None:
    """Wrap `owner.method`, if there is one. It must depend on nothing but its arguments.

    The last result is always kept. A `budget` keeps that many bytes of earlier ones, and drops the inner
    states from a model's output: give one only where they are known to go unread.
    """
    if (original := getattr(owner, method, None)) is None:
        return
    results: OrderedDict[tuple[Any, ...], tuple[Any, int, Any]] = OrderedDict()

    @functools.wraps(original)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        leaves = list(_leaves((args, kwargs)))
        key = tuple(map(_identity, leaves))
        if key not in results:
            while sum(size for _, size, _ in results.values()) > budget:
                results.popitem(last=False)
            result = original(*args, **kwargs)
            if budget and isinstance(result, MutableMapping):
                for name in result.keys() & _WORKINGS:
                    result[name] = None
            # Early releases of transformers 5 put the encoding in an attribute that is not among the items.
            held = {id(leaf): leaf for leaf in _leaves([result, getattr(result, "__dict__", None)])}
            size = 1 + sum(leaf.nbytes for leaf in held.values() if isinstance(leaf, torch.Tensor))
            # Objects that are known by their id are kept alive, so that no other can take it.
            results[key] = result, size, [leaf for leaf in leaves if not isinstance(leaf, torch.Tensor)]
        results.move_to_end(key)
        # Callers pop keys from the result, and some write into its tensors.
        return copy.deepcopy(results[key][0])

    setattr(owner, method, remembering)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple):
        yield f"{len(value)} items"
        yield from (leaf for item in value for leaf in _leaves(item))
    else:
        yield value


def _identity(leaf: Any) -> Any:
    if isinstance(leaf, torch.Tensor):
        content = leaf.detach().cpu().contiguous().flatten().view(torch.uint8).numpy()
        return leaf.shape, leaf.dtype, hashlib.sha256(content).digest()
    return repr(leaf) if isinstance(leaf, str | int | float | None) else id(leaf)
