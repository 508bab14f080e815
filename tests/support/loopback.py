"""A small HTTP server on 127.0.0.1, and the ways in which real ones misbehave."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Visit(BaseHTTPRequestHandler):
    """One request (`route`, `query`, `body`, `headers`) and the means to answer it."""

    def do_GET(self):
        address = urlsplit(self.path)
        self.route, self.query = address.path, dict(parse_qsl(address.query))
        self.body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.owner.visits.append(self)
        with suppress(OSError):  # the client may have given up
            self.server.owner.answer(self)

    do_POST = do_HEAD = do_GET

    def log_message(self, *args):
        pass

    def start(self, status=200, kind="application/json", headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send(self, body, status=200, kind="application/json", headers=None):
        data = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.start(status, kind, {"Content-Length": len(data), **(headers or {})})
        self.wfile.write(data)

    def repeat(self, data, pause):
        while not self.server.owner.closing.wait(pause):
            self.wfile.write(data)


class Loopback:
    """Use it in a `with`. A subclass gives `answer(visit)`."""

    def __init__(self):
        self.visits = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Visit, bind_and_activate=False)
        self._server.owner, self._server.request_queue_size = self, 128
        self._server.server_bind()
        self._server.server_activate()
        self.port = self._server.server_port
        self.address = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


def sending(body, status=200, **more):
    return lambda visit: visit.send(body, status, **more)


def hang(visit):
    visit.server.owner.closing.wait()


def drip_headers(visit):
    visit.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    visit.repeat(b"a", 0.05)


def drip_body(visit):
    visit.start(kind="text/html")
    visit.repeat(b" ", 0.05)


def flood(visit):
    visit.start(kind="text/html")
    visit.repeat(b" " * 100_000, 0)


def html_page(visit):
    visit.send("<html><body><h1>Sign in to the campus network</h1></body></html>", kind="text/html")
