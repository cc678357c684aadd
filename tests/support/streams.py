"""A loopback server whose every response is an event stream, which the test writes as it goes."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n"
_PATIENCE_SECONDS = 20


class EventSource:
    def __init__(self, listener: socket.socket, opening: str) -> None:
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.was_left = threading.Event()
        """Set once the client has hung up."""

        self._listener = listener
        self._opening = opening
        self._connection: socket.socket | None = None

    def send(self, text: str) -> None:
        self._connection.sendall(text.encode())

    def end(self) -> None:
        self._connection.shutdown(socket.SHUT_WR)

    def serve(self) -> None:
        with suppress(OSError), self._listener.accept()[0] as self._connection:
            self._connection.settimeout(_PATIENCE_SECONDS)
            self._connection.recv(65536)
            self._connection.sendall(_HEAD + self._opening.encode())
            while self._connection.recv(65536):
                pass
            self.was_left.set()


@contextmanager
def event_source(opening: str) -> Iterator[EventSource]:
    """It answers one request, and starts with `opening`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(_PATIENCE_SECONDS)
        source = EventSource(listener, opening)
        threading.Thread(target=source.serve, daemon=True).start()
        yield source
