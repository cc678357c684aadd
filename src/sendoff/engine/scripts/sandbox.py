"""The worker process, and the conversation with it while one script runs."""

import asyncio
import json
import os
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Protocol

from sendoff.model.errors import SendoffError, unexpected
from sendoff.model.exact_json import Json
from sendoff.processes import NO_WINDOW, bare_command

_HERE = Path(__file__).parent
_PASSED_ON = ("SYSTEMROOT", "TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_LONGEST_LINE = 2**30


class Host(Protocol):
    """What a script can reach. `runtime/host.js` is the other end."""

    def hear(self, name: str, *arguments: Json) -> None: ...

    def answer(self, name: str, *arguments: Json) -> Json: ...

    def begin(self, name: str, *arguments: Json) -> Awaitable[Json]: ...


class Budget(NamedTuple):
    memory_bytes: int
    busy_seconds: float
    """For computing. Waiting for a timer or a response is not counted."""

    total_seconds: float


class OutOfTimeError(Exception):
    def __init__(self, *, was_busy: bool) -> None:
        self.was_busy = was_busy


class Sandbox:
    """Starts its process on first use, and again after a script has had to be killed."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def run(self, job: dict[str, Json], host: Host, budget: Budget) -> None:
        self._process = self._process or await _start()
        conversation = _Conversation(self._process, host, budget)
        try:
            await conversation.hold(job)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            await self.close()
            hint = "Look for deep recursion, or for a change to a built-in object such as Array.prototype."
            raise SendoffError("script_crashed", "The script engine stopped unexpectedly.", hint) from error
        except BaseException:
            await self.close()
            raise
        finally:
            await conversation.abandon_all()

    async def close(self) -> None:
        if process := self._process:
            self._process = None
            await _end(process)


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()


async def _start() -> asyncio.subprocess.Process:
    engine = find_spec("_quickjs")
    if not (engine and engine.origin and (_HERE / "bundle/runtime.js").exists()):
        raise SendoffError(
            "scripts_unavailable",
            "This copy of Sendoff was built without the libraries that scripts need.",
            "Install it again where npm's registry can be reached, or from a wheel.",
        )

    process = await asyncio.create_subprocess_exec(
        *bare_command(f"{__package__}.worker"),
        Path(engine.origin).parent,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        start_new_session=True,  # Ctrl+C is for Sendoff, which then ends the worker
        creationflags=NO_WINDOW,
        limit=_LONGEST_LINE,
    )
    assert process.stdout
    try:
        await process.stdout.readline()  # it is ready, and the first script's time can start
    except asyncio.CancelledError:
        await _end(process)
        raise
    return process


class _Conversation:
    def __init__(self, process: asyncio.subprocess.Process, host: Host, budget: Budget) -> None:
        assert process.stdin
        assert process.stdout
        self._writer, self._reader = process.stdin, process.stdout
        self._host = host
        self._budget = budget
        self._busy_seconds_left = budget.busy_seconds
        self._deadline = perf_counter() + budget.total_seconds
        self._work: dict[int, asyncio.Task[None]] = {}
        self._outcomes: asyncio.Queue[dict[str, Json]] | None = None

    async def hold(self, job: dict[str, Json]) -> None:
        is_done = await self._take_turn({"job": job})
        while not is_done:
            assert self._outcomes
            try:
                async with asyncio.timeout(self._deadline - perf_counter()):
                    outcome = await self._outcomes.get()
            except TimeoutError:
                raise OutOfTimeError(was_busy=False) from None
            is_done = await self._take_turn(outcome)

    async def abandon_all(self) -> None:
        for task in self._work.values():
            task.cancel()
        if self._work:
            await asyncio.wait(self._work.values())

    async def _take_turn(self, message: dict[str, Json]) -> bool:
        """Let the script run until it is done or has to wait, and say which."""
        began = perf_counter()
        seconds = min(self._busy_seconds_left, self._deadline - began)
        self._write(f"{self._budget.memory_bytes} {seconds} {json.dumps(message)}")
        try:
            async with asyncio.timeout(seconds):
                while "question" in (reply := await self._read()):
                    self._write(json.dumps(self._answer(reply["question"])))
        except TimeoutError:
            raise OutOfTimeError(was_busy=True) from None
        self._busy_seconds_left -= perf_counter() - began
        return bool(reply["isDone"])

    def _write(self, line: str) -> None:
        self._writer.write(line.encode() + b"\n")

    async def _read(self) -> dict[str, Json]:
        reply: dict[str, Json] = json.loads(await self._reader.readline())
        for name, *arguments in reply["told"]:
            if name == "begin":
                self._begin(*arguments)
            elif name == "abandon":
                self._work[arguments[0]].cancel()
            else:
                self._host.hear(name, *arguments)
        return reply

    def _answer(self, question: list[Json]) -> dict[str, Json]:
        try:
            return {"value": self._host.answer(*question)}
        except SendoffError as error:
            return {"error": f"{error} {error.problem.hint}"}

    def _begin(self, work_id: int, call: list[Json]) -> None:
        outcomes = self._outcomes = self._outcomes or asyncio.Queue()

        async def work() -> None:
            try:
                outcomes.put_nowait({"id": work_id, "value": await self._host.begin(*call)})
            except SendoffError as error:
                outcomes.put_nowait({"id": work_id, "error": asdict(error.problem)})
            except Exception as error:
                outcomes.put_nowait({"id": work_id, "error": asdict(unexpected(error).problem)})

        self._work[work_id] = asyncio.create_task(work())
