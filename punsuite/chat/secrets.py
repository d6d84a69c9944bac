"""Finds the keys and passwords in a model's arguments, so that none is printed or saved."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

BLANK = "[redacted]"
_SECRET_NAME = re.compile(
    r"(keys?|secrets?|passwords?|passwd|passphrase|pwd|credentials?|auth|authorization|bearer|cookie|signature|sig|jwt"
    r"|(?<!eos_)(?<!bos_)(?<!pad_)(?<!stop_)token)(_?id)?$",
    re.I,
)
_LOOKS_LIKE_A_KEY = re.compile(
    r"(?i:Bearer|Basic|Token|(Api-?)?Key) \S{16,}|(sk-|hf_|gsk_|xai-|AIza)(?=.*[A-Za-z\d]{16})[\w-]+", re.ASCII
)
_URL = re.compile(r"\w+://(?:(?P<login>[^\s]*)@)?[^\s?@]*(?:\?(?P<query>\S*))?")
_SECRET_IN_QUERY = re.compile("key|token|secret|sig|pass|pwd|code|auth|credential|jwt", re.I)
_UNPRONOUNCEABLE = re.compile(r"(?=.*\d)[A-Za-z\d]{16,}|[\da-f-]{32,}")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?")


def secrets_in(name: str, value: Any) -> Iterator[str]:
    """Each secret in an argument, at any depth. `$NAME` only says where one is."""
    value = as_structure(value)
    if isinstance(value, Mapping):
        for inner, item in value.items():
            # In {"api_key": {"openai": ...}} it is the outer name that tells.
            yield from secrets_in(name if _SECRET_NAME.search(name) else str(inner), item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from secrets_in(name, item)
    elif isinstance(value, str) and value and not _points_to_variables(value):
        misplaced = name.endswith("key_env") and not _is_surely_a_variable(value)
        unreadable = value.lstrip("' ").startswith("{") and name.endswith(("headers", "extra_body"))
        if misplaced or unreadable or _SECRET_NAME.search(name) or _LOOKS_LIKE_A_KEY.fullmatch(value.strip()):
            yield value
        else:
            yield from _in_address(value)
    elif isinstance(value, str):
        yield from _in_address(value)


def holds_secret(name: str, value: Any) -> bool:
    return any(secrets_in(name, value))


def public(name: str, value: Any) -> Any:
    """An argument as it may be saved. An address loses its login and its query."""
    if not holds_secret(name, value):
        return value
    value = as_structure(value)
    if _SECRET_NAME.search(name):
        return BLANK
    if isinstance(value, Mapping):
        return {inner: public(str(inner), item) for inner, item in value.items()}
    if isinstance(value, list | tuple):
        return [public(name, item) for item in value]
    return re.sub(r"(?<=://)\S*@|\?.*", "", value) if _URL.fullmatch(value.strip()) else BLANK


def is_variable_name(text: str) -> bool:
    """Many keys are valid names too, so a long name must be set, or be written LIKE_THIS."""
    conventional = text.isupper() and "_" in text
    return text in os.environ or (text.isidentifier() and (conventional or len(text) < 16))


def _is_surely_a_variable(text: str) -> bool:
    return text in os.environ or (text.isupper() and is_variable_name(text))


def _points_to_variables(text: str) -> bool:
    """A password may have a dollar sign of its own."""
    variables = variables_in(text)
    stands_apart = not re.search(r"\w\$", text)
    return bool(variables) and stands_apart and all(map(_is_surely_a_variable, variables))


def variables_in(text: str) -> list[str]:
    return _VARIABLE.findall(text)


def as_structure(value: Any) -> Any:
    """The object or list that an argument holds as JSON, as it does on a command line. Else the argument itself."""
    if isinstance(value, str) and value.lstrip("' ").startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(value.strip("' "))
    return value


def spellings(secret: str) -> set[str]:
    """The forms in which a server may echo a secret."""
    escaped = json.dumps(secret)[1:-1]
    return {secret, secret.split()[-1], escaped, escaped.replace("/", "\\/"), quote(secret, safe="")}


def _in_address(text: str) -> Iterator[str]:
    if address := _URL.fullmatch(text.strip()):
        if address["login"]:
            user, _, password = address["login"].partition(":")
            yield unquote(password or user)
        for name, value in parse_qsl(address["query"] or ""):
            if _SECRET_IN_QUERY.search(name) or _UNPRONOUNCEABLE.search(value):
                yield value
