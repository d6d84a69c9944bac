"""An OpenAI-compatible server on loopback, with scripted replies, faults and latency.

    with MockServer(lambda call: "a reply") as server:
        ChatClient("mock", server.url).complete_all(...)
    server.calls  # every Call, in order of arrival

The script returns a string, or an `Answer` (see `completion` and `error`).
"""

import base64
import contextlib
import json
import socket
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    body: dict
    headers: dict
    path: str = ""
    number: int = 0
    attempt: int = 0  # how many calls with the same messages came before
    time: float = 0.0

    def _parts(self):
        for message in self.body["messages"]:
            content = message["content"]
            yield from [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def text(self):
        return "\n".join(part["text"] for part in self._parts() if part["type"] == "text")

    @property
    def image_urls(self):
        return [part["image_url"]["url"] for part in self._parts() if part["type"] == "image_url"]

    @property
    def images(self):
        return [base64.b64decode(url.partition(",")[2]) for url in self.image_urls]


@dataclass
class Answer:
    body: object = None  # JSON, or bytes to send as they are; None drops the connection
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0


HANG = Answer(delay=3600)
DROP = Answer()


def completion(content, finish_reason="stop", *, delay=0.0, usage=None, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = usage or {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 14}
    body = {
        "id": "mock",
        "object": "chat.completion",
        "created": 0,
        "model": "mock",
        "choices": [choice],
        "usage": usage,
    }
    return Answer(body, delay=delay)


def error(status, message="scripted fault", *, headers=None, code=None):
    return Answer({"error": {"message": message, "code": code}}, status, headers or {})


class MockServer:
    def __init__(self, script=lambda call: "ok", *, latency=0.0, keep_calls=True, tls=None):
        self.script, self.latency, self.keep_calls = script, latency, keep_calls
        self.calls = []
        self.count = self.most_at_once = self._at_once = 0
        self._attempts = Counter()
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, call):
        with self._lock:
            call.number, call.time = self.count, time.monotonic()
            self.count += 1
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            if self.keep_calls:
                same = hash(json.dumps(call.body.get("messages")))
                call.attempt = self._attempts[same]
                self._attempts[same] += 1
                self.calls.append(call)
        try:
            answer = self.script(call)
            answer = completion(answer) if isinstance(answer, str) else answer
            return DROP if self._closing.wait(self.latency + answer.delay) else answer
        finally:
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def handle(self):
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.mock.answer(Call(body, dict(self.headers), self.path))
        if answer.body is None:
            self.close_connection = True
            return
        content = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **answer.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
