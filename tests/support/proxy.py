"""A loopback proxy in front of PostgreSQL: it counts round trips on the wire, and can make each one slow."""

import selectors
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Self

from sqlalchemy import make_url


@dataclass
class Count:
    trips: int = 0


class Proxy:
    """Connect to its `url` in place of the server's. A trip is each time that the server starts to answer."""

    def __init__(self, server_url: str, delay: float = 0.0) -> None:
        self.delay = delay  # seconds added to each trip; it may be changed at any time
        self.trips = 0
        url = make_url(server_url)
        self._server = url.host or "127.0.0.1", url.port or 5432
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self._clients: set[socket.socket] = set()
        self._lock = threading.Lock()
        self.url = url.set(host="127.0.0.1", port=self._listener.getsockname()[1]).render_as_string(False)

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.drop()

    @contextmanager
    def counting(self) -> Iterator[Count]:
        """The trips that are made during a block, to be read after it."""
        count, before = Count(), self.trips
        yield count
        count.trips = self.trips - before

    def drop(self) -> None:
        """Cut every open connection, as a pooler or a firewall does to idle ones."""
        for client in list(self._clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._clients.add(client)
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client: socket.socket) -> None:
        selector = selectors.DefaultSelector()
        with suppress(OSError), selector, client, socket.create_connection(self._server) as server:
            for end, other in ((client, server), (server, client)):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                selector.register(end, selectors.EVENT_READ, (end, other))
            self._pass_on(selector, server)
        self._clients.discard(client)

    def _pass_on(self, selector: selectors.BaseSelector, server: socket.socket) -> None:
        asked = False
        while True:
            for key, _ in selector.select():
                end, other = key.data
                if not (data := end.recv(1 << 20)):
                    return
                if end is server and asked:
                    with self._lock:
                        self.trips += 1
                    time.sleep(self.delay)
                asked = end is not server
                other.sendall(data)
