"""Where a server is and the key to it, kept so that neither leaks into a message or a file."""

from __future__ import annotations

import base64
import ipaddress
import json
import os
import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from punsuite.errors import InputError

_DEFAULT = "https://api.openai.com/v1"
_SECRET_NAME = re.compile("key|token|secret|sig|password|code", re.I)
# Local servers are given keys such as "x" or "EMPTY". Hiding those would garble messages.
_SHORTEST_SECRET = 6


class Endpoint:
    def __init__(self, base_url: str | None, api_key: str | None, api_key_env: str) -> None:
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

        key = str(api_key or os.environ.get(api_key_env, "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"The key in {self.key_source} has characters that a key cannot have. Copy it again.")
        if not key and self.base_url == _DEFAULT:
            raise InputError(f"{_DEFAULT} needs a key: set {api_key_env}. For another server, give its base_url.")
        self.has_key = bool(key)
        self.headers = {"Content-Type": "application/json"}
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        secrets = [key, *(value for name, value in parse_qsl(parts.query) if _SECRET_NAME.search(name))]
        if parts.username:
            login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"
            secrets += [login, unquote(parts.password or parts.username)]
        self._secrets = {form for s in secrets if len(s) >= _SHORTEST_SECRET for form in _spellings(s)}

    def redact(self, text: str, *, spare_words: bool = False) -> str:
        """`spare_words` is for a model's reply, which may well hold a placeholder key such as "secret"."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            if not (spare_words and len(secret) < 16 and (secret.isalpha() or secret.isdigit())):
                text = text.replace(secret, "[key]")
        return text

    def proxy(self) -> str | None:
        from urllib.request import getproxies, proxy_bypass

        return None if self._is_local() or proxy_bypass(self.host) else getproxies().get(self.url.partition(":")[0])

    def _is_local(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost"
        return address.is_loopback or address.is_unspecified


def _spellings(secret: str) -> set[str]:
    escaped = json.dumps(secret)[1:-1]
    return {secret, escaped, escaped.replace("/", "\\/"), quote(secret, safe="")}
