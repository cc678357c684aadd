"""Server-sent events, read as the HTML standard says (section 9.2.6), from text that comes in pieces."""

import re
from typing import NamedTuple

LONGEST_DATA = 256 * 1024
"""More of one event is dropped, so that a server which never ends a line cannot fill the memory."""

_LINE_END = re.compile(r"\r\n|\r|\n")


class ServerEvent(NamedTuple):
    name: str
    id: str
    data: str
    arrived_at: float | None = None
    """Seconds since the epoch. A stream that is read from history has no times."""


def is_event_stream(content_type: str) -> bool:
    return content_type.lower().startswith("text/event-stream")


class EventParser:
    def __init__(self) -> None:
        self._unfinished_line = ""
        self._follows_return = False
        self._name = ""
        self._id = ""
        self._data: list[str] = []
        self._room = LONGEST_DATA

    def feed(self, text: str, arrived_at: float | None = None) -> list[ServerEvent]:
        """The events that `text` completes."""
        if not text:
            return []
        fresh = text.removeprefix("\n") if self._follows_return else text
        self._follows_return = text.endswith("\r")
        *lines, rest = _LINE_END.split(fresh)
        if lines:
            lines[0], self._unfinished_line = self._unfinished_line + lines[0], ""
        self._unfinished_line = (self._unfinished_line + rest)[:LONGEST_DATA]

        events = []
        for line in lines:
            if line:
                self._read_field(line)
                continue
            if self._data:
                events.append(
                    ServerEvent(self._name or "message", self._id, "\n".join(self._data), arrived_at)
                )
            self._name, self._data, self._room = "", [], LONGEST_DATA
        return events

    def _read_field(self, line: str) -> None:
        field, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if field == "data" and self._room > 0:
            self._data.append(value[: self._room])
            self._room -= len(value) + 1
        elif field == "event":
            self._name = value
        elif field == "id" and "\0" not in value:
            self._id = value  # it stays for the events that follow
