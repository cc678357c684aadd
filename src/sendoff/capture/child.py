"""mitmproxy as a child process. Its addon ends it when its input closes, so none outlives Sendoff."""

import asyncio
import json
import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE
from typing import Self

from sendoff.capture import wire
from sendoff.engine.extras import how_to_install
from sendoff.model.errors import SendoffError, UsageError
from sendoff.processes import NO_WINDOW, is_bundle

HOST = "127.0.0.1"

_ADDON = Path(__file__).parent / "addon" / "relay.py"
_START_SECONDS = 45
_STOP_SECONDS = 5
_QUOTED_BYTES = 1500
# Its Python may be another than this one, and it must write no session keys.
_NOT_INHERITED = ("SENDOFF_", "PYTHONPATH", "PYTHONHOME", "SSLKEYLOGFILE", "MITMPROXY_")
_OPTIONS = {
    "connection_strategy": "lazy",  # so that a rule can answer for a server that is not there
    "flow_detail": "0",
    "http3": "false",
    "onboarding": "false",
    "termlog_verbosity": "error",
    "websocket": "false",  # which has it relayed byte for byte
}


def find_mitmdump() -> str | None:
    """The `capture` extra puts it beside this Python, which need not be on the PATH."""
    return shutil.which("mitmdump", path=Path(sys.executable).parent) or shutil.which("mitmdump")


def missing() -> UsageError:
    hint = "Install mitmproxy 12 so that mitmdump is on the PATH, as `uv tool install mitmproxy` does."
    if sys.version_info >= (3, 12) and not is_bundle():
        hint = how_to_install("capture")
    return UsageError("missing_extra", "Capturing needs mitmproxy, which is not installed.", hint)


class Child:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        self.pid = process.pid
        self.port = 0
        self._process = process
        self._input, self._output = process.stdin, process.stdout
        self._last_words = asyncio.create_task(_tail_of(process.stderr))

    @classmethod
    async def start(cls, port: int, options: dict[str, object], *, longest_line: int) -> Self:
        """Returns once it listens."""
        if (program := find_mitmdump()) is None:
            raise missing()
        settings = (f"--set={name}={value}" for name, value in (_OPTIONS | options).items())
        arguments = [f"--listen-host={HOST}", f"--listen-port={port}", f"--scripts={_ADDON}", *settings]
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)
        }
        try:
            process = await asyncio.create_subprocess_exec(
                program,
                *arguments,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                env=environment,
                limit=longest_line,
                start_new_session=True,  # Ctrl+C is for Sendoff, which then collects what is under way
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            raise _not_started(f"{program}: {error.strerror}") from None

        child = cls(process)
        try:
            await child._until_ready(port)
        except BaseException:
            await child.end(at_once=True)
            raise
        return child

    async def _until_ready(self, port: int) -> None:
        printed = ""
        try:
            async with asyncio.timeout(_START_SECONDS):
                while line := await self._output.readline():
                    if line.startswith(b"{") and isinstance(
                        said := wire.SAID.validate_json(line), wire.Ready
                    ):
                        self.port = said.port
                        return
                    printed += line.decode(errors="replace")
                printed += await self._last_words
        except TimeoutError:
            raise _not_started(f"It did not listen within {_START_SECONDS} seconds.") from None
        if "failed to listen" in printed:
            message = f"Sendoff cannot listen on port {port}: another program has it, or it is reserved."
            raise UsageError("port_unavailable", message, "Choose another port.")
        raise _not_started(printed.strip()[-_QUOTED_BYTES:])

    async def messages(self) -> AsyncIterator[wire.Said]:
        while (line := await self._output.readline()).endswith(b"\n"):
            yield wire.SAID.validate_json(line)

    def reply(self, number: int, answer: wire.Answer) -> None:
        if not self._input.is_closing():
            facts = answer.model_dump(mode="json", exclude_none=True, by_alias=False)
            self._input.write(json.dumps({"number": number, "answer": facts}).encode() + b"\n")

    def ask_to_end(self) -> None:
        """It reports the exchanges that are under way, and then `messages` ends."""
        self._input.close()

    async def end(self, *, at_once: bool = False) -> None:
        self.ask_to_end()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), 0 if at_once else _STOP_SECONDS)
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
        self._last_words.cancel()


async def _tail_of(stream: asyncio.StreamReader) -> str:
    """It is only quoted for a failure to start, before any traffic could get into it."""
    tail = b""
    while chunk := await stream.read(_QUOTED_BYTES):
        tail = (tail + chunk)[-_QUOTED_BYTES:]
    return tail.decode(errors="replace")


def _not_started(cause: str) -> SendoffError:
    hint = "Sendoff works with mitmproxy 12. `mitmdump --version` says which this is."
    return SendoffError("proxy_not_started", f"mitmproxy did not start. {cause}".strip(), hint)
