"""Where a server is and the key to it, kept so that neither leaks into a message or a file."""

from __future__ import annotations

import base64
import ipaddress
import os
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from punsuite.chat.secrets import is_variable_name, secrets_in, spellings, variables_in
from punsuite.errors import InputError

if TYPE_CHECKING:
    from ssl import SSLContext

_DEFAULT = "https://api.openai.com/v1"
_AZURE = re.compile(r"\.azure(-api)?\.(com|us|cn|net)\b|/openai/deployments/|[?&]api-version=")
_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)
# Local servers are given keys such as "x" or "EMPTY". Hiding those would garble messages.
_SHORTEST_SECRET = 6


class Endpoint:
    def __init__(
        self, base_url: str | None, api_key: str | None, api_key_env: str, headers: Mapping[str, Any] | None = None
    ) -> None:
        given = str(base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE") or _DEFAULT)
        try:
            parts = urlsplit(given.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise InputError("base_url must be a URL such as http://localhost:8000/v1.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self.host = parts.hostname or ""
        self.base_url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        self.url = f"{self.base_url}/chat/completions" + (f"?{parts.query}" if parts.query else "")
        # A local server that is restarted often comes back on another port.
        self.identity = f"local{path}" if self._is_local() else self.base_url
        self.key_source = "api_key" if api_key else f"${api_key_env}"

        key = _key(api_key, str(api_key_env), self.key_source)
        self.has_key = bool(key)
        self._secrets: set[str] = set()
        self.hide([key, *secrets_in("base_url", given)])
        self.headers = {"Content-Type": "application/json"}
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        if key and _AZURE.search(self.url):
            self.headers["api-key"] = key
        if parts.username:
            login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"
            self.hide([login])
        for name, value in (headers or {}).items():
            self._set_header(str(name), value)

    def require_key(self) -> None:
        if self.base_url == _DEFAULT and "authorization" not in map(str.lower, self.headers):
            variable = self.key_source.removeprefix("$")
            raise InputError(f"{_DEFAULT} needs a key: set {variable}. For another server, give its base_url.")

    def hide(self, secrets: Iterable[str]) -> None:
        self._secrets |= {form for s in secrets if s.strip() for form in spellings(s) if len(form) >= _SHORTEST_SECRET}

    def redact(self, text: str, *, spare_words: bool = False) -> str:
        """`spare_words` is for a model's reply, which may well hold a placeholder key such as "secret"."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            if not (spare_words and len(secret) < 16 and (secret.isalpha() or secret.isdigit())):
                text = text.replace(secret, "[key]")
        return text

    def proxy(self) -> str | None:
        from urllib.request import getproxies, proxy_bypass

        return None if self._is_local() or proxy_bypass(self.host) else getproxies().get(self.url.partition(":")[0])

    def certificates(self) -> SSLContext | None:
        """The system's certificates and those that `requests` would be told to trust. None if it is told of none."""
        import ssl

        variable = next(filter(os.environ.get, ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")), None)
        if variable is None or not self.url.startswith("https:"):
            return None
        context, path = ssl.create_default_context(), os.environ[variable]
        try:
            context.load_verify_locations(**{"capath" if os.path.isdir(path) else "cafile": path})
        except OSError as error:
            raise InputError(f"${variable} names {path}, which is not a file of certificates: {error}") from None
        return context

    def _set_header(self, name: str, value: Any) -> None:
        """`$NAME` stands for a variable, and None takes the header away."""
        self.headers = {known: text for known, text in self.headers.items() if known.lower() != name.lower()}
        if value is None:
            return
        variables = variables_in(str(value))
        if unset := [variable for variable in variables if not os.environ.get(variable)]:
            raise InputError(f"headers: {name} needs the variable {unset[0]}, which is not set.")
        text = os.path.expandvars(str(value)).strip()
        if not (_HEADER_NAME.fullmatch(name) and text.isascii() and text.isprintable()):
            raise InputError("headers has a name or a value with characters that a header cannot have.")
        self.hide([*secrets_in(name, text), *(os.environ[variable].strip() for variable in variables)])
        self.headers[name] = text

    def _is_local(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return address.is_loopback or address.is_unspecified


def _key(given: str | None, variable: str, source: str) -> str:
    if not is_variable_name(variable):
        raise InputError("api_key_env takes the name of the variable that holds the key, such as MY_KEY, not the key.")
    key = str(given or os.environ.get(variable, "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"The key in {source} has characters that a key cannot have. Copy it again.")
    return key
