"""The calls to MCP tools that history holds."""

import re
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.workspace.database import Database

# A request's own keys start with these, and the rest of them may have been cut short.
_NAMES = re.compile(r'\{"server":("(?:[^"\\]|\\.)*"),(?:"transport":"\w+",)?"tool":("(?:[^"\\]|\\.)*")')
_CALLS = """
    SELECT substr(json_extract(exchange, '$.request.body'), 1, 4096), time, has_failed,
        round(max(response_ms - dns_ms - connect_ms, 0), 2)
    FROM history JOIN measurements USING (position)
    WHERE measurements.kind = 'mcp' AND time >= ? ORDER BY position
"""


class ToolCall(NamedTuple):
    server: str
    tool: str
    time: str
    has_failed: bool
    response_ms: float | None
    """Without the time that it took to connect, or to start the server."""


def tool_calls(database: Database, since: str) -> list[ToolCall]:
    """Oldest first."""
    database.insist_on_file()
    return [
        ToolCall(exact_json.loads(names[1]), exact_json.loads(names[2]), time, bool(has_failed), response_ms)
        for keys, time, has_failed, response_ms in database.rows(_CALLS, [since])
        if (names := _NAMES.match(keys or ""))
    ]
