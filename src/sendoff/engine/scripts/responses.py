"""Responses on their way to a script."""

from collections.abc import Callable
from functools import cached_property

from sendoff.engine.reply import Reply
from sendoff.engine.scripts.clearance import Clearance
from sendoff.model.exact_json import Json

_PIECE = 2 * 1024 * 1024
_SENT_UNASKED_BYTES = 64 * 1024


class ShownResponse:
    """One response, with known secrets masked unless the script is cleared for them."""

    def __init__(self, reply: Reply, clearance: Clearance) -> None:
        self._reply, self._view, self._carried = reply, reply.view, list(reply.carried)
        self._clearance = clearance
        self._shown: Callable[[str], str] = (
            self._as_is if clearance.sees_as_is(self._carried) else clearance.masked
        )
        clearance.note_response(reply.view)

    def summary(self, number: int) -> dict[str, Json]:
        size = self._reply.size
        return {
            "id": number,
            "code": self._view.status,
            "status": self._shown(self._reply.reason) or _usual_reason(self._view.status),
            "responseTime": round(self._view.elapsed_ms),
            "responseSize": size,
            "headers": [(self._shown(name), self._shown(value)) for name, value in self._view.headers],
            "text": self._text if size <= _SENT_UNASKED_BYTES else None,
        }

    def piece(self, kind: str, number: int) -> str:
        """Of the text, or of the bytes with one character for each."""
        return (self._text if kind == "text" else self._bytes)[number * _PIECE : (number + 1) * _PIECE]

    @cached_property
    def _text(self) -> str:
        return self._shown(self._view.text)

    @cached_property
    def _bytes(self) -> str:
        return self._shown(self._reply.read().decode("latin-1"))

    def _as_is(self, text: str) -> str:
        """A secret that the server repeats has been read as surely as one that was asked for."""
        for secret in self._carried:
            if secret.value in text:
                self._clearance.read(secret)
        return text


def _usual_reason(status: int) -> str:
    """HTTP/2 sends none, and `pm.response.to.be.ok` looks at it."""
    from http.client import responses

    return responses.get(status, "")
