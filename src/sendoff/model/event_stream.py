"""Server-sent events, read as the HTML standard says (section 9.2.6), from text that comes in pieces."""

import re
from typing import NamedTuple

LONGEST_DATA = 256 * 1024
"""More of one event is dropped, so that a server which never ends a line cannot fill the memory."""

_DATA = "data: "
_RETRY = re.compile(r"[0-9]{1,9}")
_LINE_END = re.compile(r"\r\n|\r|\n")


class ServerEvent(NamedTuple):
    name: str
    id: str
    data: str
    arrived_at: float | None = None
    """Seconds since the epoch. A stream that is read from history has no times."""

    is_cut: bool = False


def is_event_stream(content_type: str) -> bool:
    return content_type.lower().startswith("text/event-stream")


class EventParser:
    def __init__(self, longest: int = LONGEST_DATA, last_id: str = "") -> None:
        self.last_id = last_id
        """That of the last whole event, which is where a new connection resumes."""

        self.retry_ms: int | None = None
        self._longest = longest
        self._unfinished_line = ""
        self._follows_return = False
        self._name = ""
        self._id = last_id
        self._data: list[str] = []
        self._room = longest

    @property
    def is_cutting(self) -> bool:
        """Whether the event that is still arriving is already too long."""
        return self._room < -1 or len(self._unfinished_line) > self._longest + len(_DATA)

    def feed(self, text: str, arrived_at: float | None = None) -> list[ServerEvent]:
        """The events that `text` completes."""
        if not text:
            return []
        fresh = text.removeprefix("\n") if self._follows_return else text
        self._follows_return = text.endswith("\r")
        *lines, rest = _LINE_END.split(fresh)
        if lines:
            lines[0], self._unfinished_line = self._unfinished_line + lines[0], ""
        self._unfinished_line = (self._unfinished_line + rest)[: self._longest + len(_DATA) + 1]

        events = []
        for line in lines:
            if line:
                self._read_field(line)
                continue
            if self._data:
                name, data = self._name or "message", "\n".join(self._data)
                events.append(ServerEvent(name, self._id, data, arrived_at, is_cut=self._room < -1))
            self._name, self._data, self._room, self.last_id = "", [], self._longest, self._id
        return events

    def _read_field(self, line: str) -> None:
        field, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if field == "data":
            if self._room > 0:
                self._data.append(value[: self._room])
            self._room -= len(value) + 1
        elif field == "event":
            self._name = value
        elif field == "id" and "\0" not in value:
            self._id = value  # it stays for the events that follow
        elif field == "retry" and _RETRY.fullmatch(value):
            self.retry_ms = int(value)
