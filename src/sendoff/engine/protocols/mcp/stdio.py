"""A server that is a child process, and speaks on its standard input and output."""

import asyncio
import os
import shutil
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread

from mcp.client.stdio import StdioServerParameters, stdio_client

from sendoff.engine.protocols.mcp import warden
from sendoff.engine.protocols.mcp.link import Link, Streams
from sendoff.model.errors import UsageError
from sendoff.model.mcp.servers import McpServer
from sendoff.processes import bare_command

_LONGEST_LINE = 16 * 1024
_KEPT_LINES = 200
_QUOTED_LINES = 15
_QUOTED_CHARACTERS = 2000
_LAST_WORDS_SECONDS = 0.5


class StdioLink(Link):
    """The child gets its entry's `env` and the SDK's short list, such as PATH and HOME, and nothing else."""

    transport = "stdio"

    def __init__(self, name: str, server: McpServer, folder: Path, message_bytes: int) -> None:
        """`server` has its variables expanded."""
        self._name = name
        self._server = server
        self._message_bytes = message_bytes
        self._folder = folder / os.path.expanduser(server.cwd)  # noqa: PTH111 (which does not raise)
        self._program = self._find_program()
        self._unread = deque[str](maxlen=_KEPT_LINES)
        self._latest = deque[str](maxlen=_QUOTED_LINES)

    @asynccontextmanager
    async def opened(self, on_failure: Callable[[Exception], None]) -> AsyncIterator[Streams]:
        reading, writing = os.pipe()
        reader = Thread(target=self._read_errors, args=(reading,), name="mcp stderr", daemon=True)
        reader.start()
        try:
            with os.fdopen(writing, "w") as errors:
                async with stdio_client(self._parameters(), errors) as streams:
                    yield streams
        finally:
            await asyncio.to_thread(reader.join, _LAST_WORDS_SECONDS)

    def take_output(self) -> list[str]:
        return [self._unread.popleft() for _ in range(len(self._unread))]

    @property
    def last_words(self) -> str:
        """Whole lines only, since half a secret would not be masked."""
        lines = list(self._latest)
        while len(lines) > 2 and sum(map(len, lines)) > _QUOTED_CHARACTERS:
            del lines[0]
        return "\n".join(lines)

    def _parameters(self) -> StdioServerParameters:
        words = [self._program, *self._server.args]
        if sys.platform != "win32":
            orders = [str(os.getpid()), str(self._message_bytes)]
            words = [*bare_command(warden.__name__), *orders, *words]
        return StdioServerParameters(command=words[0], args=words[1:], env=self._server.env, cwd=self._folder)

    def _find_program(self) -> str:
        subject = f'The MCP server "{self._name}" could not be started'
        if not os.path.isdir(self._folder):  # noqa: PTH112 (which does not raise)
            hint = "Correct cwd in mcp.json. A relative one starts at that file's project folder."
            raise UsageError("server_not_started", f"{subject}: there is no folder {self._folder}.", hint)

        command = os.path.expanduser(self._server.command)  # noqa: PTH111
        is_path = os.sep in command or "/" in command
        wanted = str(self._folder / command) if is_path else command
        if found := shutil.which(wanted, path=self._server.env.get("PATH")):
            return str(Path(found).absolute())

        cause = f"{wanted} is not a program that may be run" if is_path else f"{command} is not on the PATH"
        hint = "Install it, or give its whole path as the command in mcp.json."
        if " " in command:
            hint = "In mcp.json, command is the program alone, and the words after it go in args."
        raise UsageError("server_not_started", f"{subject}: {cause}.", hint)

    def _read_errors(self, descriptor: int) -> None:
        """On a thread, since Windows has no way to await such a pipe."""
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as errors:
            is_cut = False
            while line := errors.readline(_LONGEST_LINE):
                was_cut, is_cut = is_cut, len(line) == _LONGEST_LINE and not line.endswith("\n")
                if line.strip() and not was_cut:
                    text = "(a line too long to keep)" if is_cut else line.rstrip()
                    self.is_overrun |= text.endswith(warden.OVERRUN)
                    self._unread.append(text)
                    self._latest.append(text)
