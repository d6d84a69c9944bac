"""The places where we wrap lmms-eval, for want of a hook. tests/harness/test_patches.py shows when each can go."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from punsuite.errors import PunsuiteError


def patch(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Have `owner.name` call `wrapper(stock, ...)`, which gets the arguments by the names that lmms-eval gives them.

    It raises if the function is gone, or lacks a parameter that `wrapper` names.
    """
    stock: Any = getattr(owner, name, None)
    if getattr(stock, "punsuite_wrapper", None) is wrapper:
        return
    _, *wanted = (p.name for p in inspect.signature(wrapper).parameters.values() if p.kind is not p.VAR_KEYWORD)
    if not callable(stock) or not set(wanted) <= set(inspect.signature(stock).parameters):
        raise PunsuiteError(
            f"punsuite needs lmms-eval's {owner.__name__}.{name}({', '.join(wanted)}), which this version has changed. "
            "Install lmms-eval 0.7.3, or use `punsuite run`."
        )

    @functools.wraps(stock)
    def patched(*args: Any, **kwargs: Any) -> Any:
        call = inspect.signature(stock).bind(*args, **kwargs)
        call.apply_defaults()
        return wrapper(stock, **call.arguments)

    patched.punsuite_wrapper = wrapper  # type: ignore[attr-defined]
    setattr(owner, name, patched)
