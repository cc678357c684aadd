"""Tell a server's clients apart, so that an answer which was given to one never covers another."""

from hashlib import sha256
from secrets import token_hex

from sendoff.mcp_server.questions import Context, answers_by_calling_again
from sendoff.model.approval import Connection
from sendoff.model.review import Desk, Review

SESSION_HEADER = "mcp-session-id"

_LONGEST_CLIENT_NAME = 60


def agent_name(context: Context) -> str:
    """The client chooses its own name, so history marks it as an agent's whatever it says."""
    client = context.session.client_params
    return f"agent {client.client_info.name[:_LONGEST_CLIENT_NAME]}" if client else "agent"


def session_of(context: Context) -> str:
    """Empty over stdio, and from 2026-07-28 on."""
    return context.request.headers.get(SESSION_HEADER, "") if context.request is not None else ""


class Connections:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._server_id = token_hex()
        self._known: set[str] = set()

    def review(self, context: Context) -> Review:
        """Over stdio there is one client. HTTP has sessions, but from 2026-07-28 on only a client's name."""
        name, request = agent_name(context), context.request
        is_sessionless = request is not None and answers_by_calling_again(context)
        connection = Connection(
            id=self._id(name if is_sessionless else session_of(context)),
            agent=name,
            has_end=not is_sessionless,
        )
        self._known.add(connection.id)
        return Review(self._desk, connection)

    def end(self, session: str) -> None:
        self._known.discard(self._id(session))
        self._desk.forget(self._id(session))

    def end_all(self) -> None:
        while self._known:
            self._desk.forget(self._known.pop())

    def _id(self, key: str) -> str:
        return sha256(f"{self._server_id} {key!r}".encode()).hexdigest()[:20]
