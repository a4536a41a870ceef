"""A file server on loopback, which can be told to misbehave."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

ROBOT_CHECK = b"<!DOCTYPE html><html><body>Making sure you're not a bot!</body></html>"


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _usual(self):
        server, address = self.server, urlsplit(self.path)
        if address.path not in server.files:
            return Reply(404)
        body = server.files[address.path]
        tag = f'"{hash(body)}"'
        if "Range" not in self.headers or self.headers.get("If-Range", tag) != tag:
            return Reply(body=body, headers={"ETag": tag})
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(body):
            return Reply(416, headers={"Content-Range": f"bytes */{len(body)}"})
        return Reply(206, body[start:], {"ETag": tag, "Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"})

    def do_GET(self):
        """Each request takes the next of `script`: None, a Reply, or after half the body "drop", "stall" or "cut"."""
        server = self.server
        server.requests.append((self.path, self.headers.get("Range")))
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        turn = server.script.pop(0) if server.script else server.lasting
        reply = turn if isinstance(turn, Reply) else self._usual()
        with suppress(OSError):
            self.send_response(reply.status)
            length = {} if turn == "cut" else {"Content-Length": len(reply.body)}
            for name, text in (length | reply.headers).items():
                self.send_header(name, str(text))
            self.end_headers()
            self.wfile.write(reply.body[: len(reply.body) // 2] if turn in ("drop", "stall", "cut") else reply.body)
        if turn == "stall":
            server.closing.wait()

    do_POST = do_GET


class LoopbackServer(ThreadingHTTPServer):
    """Each request takes its turn from `script`, and gets `lasting` once that is used up."""

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.script = []
        self.lasting = None
        self.requests = []
        self.closing = threading.Event()  # Ends the replies that stall.


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def serving():
    return running(LoopbackServer(_Handler))
