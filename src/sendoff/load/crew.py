"""The worker processes, as the calling process sees them."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress

from sendoff.load.briefing import Briefing
from sendoff.load.messages import LENGTH, Batch, Word, framed
from sendoff.model.errors import Problem, SendoffError
from sendoff.processes import NO_WINDOW, own_command
from sendoff.safety.secrets import confidential_variables

_SECONDS_TO_LEAVE = 1
_DIED = Problem(
    "worker_failed",
    "A worker process ended unexpectedly.",
    "It may have run out of memory. SENDOFF_DEBUG=1 shows what it says.",
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Crew:
    def __init__(self) -> None:
        self._all: list[asyncio.subprocess.Process] = []
        self._going: list[asyncio.subprocess.Process] = []

    @property
    def is_at_work(self) -> bool:
        return bool(self._going)

    async def assemble(self, briefings: Iterable[Briefing]) -> None:
        """Returns once all are ready, so that starting takes none of the test's time."""
        for briefing in briefings:
            self._all.append(process := await _start())
            _tell(process, briefing)
        for process in self._all:
            if isinstance(said := await _heard_from(process), Batch):
                problem = said.problem or _DIED
                raise SendoffError.of(problem)
        self._going = list(self._all)

    def tell(self, word: Word) -> None:
        for process in self._going:
            _tell(process, word)

    async def next_batches(self) -> list[Batch]:
        """One from each worker that is still going."""
        batches = []
        for process in list(self._going):
            batch = await _heard_from(process)
            assert isinstance(batch, Batch)
            batches.append(batch)
            if batch.is_last:
                self._going.remove(process)
        return batches

    async def dismiss(self) -> None:
        """Closing its stdin ends a worker, unless that is stuck or still starting."""
        for process in self._all:
            assert process.stdin
            process.stdin.close()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_TO_LEAVE):
                    for process in self._all:
                        await process.wait()
        finally:
            for process in self._all:
                with suppress(ProcessLookupError):
                    process.kill()
        for process in self._all:
            await process.wait()


async def _start() -> asyncio.subprocess.Process:
    secrets = confidential_variables()
    try:
        return await asyncio.create_subprocess_exec(
            *own_command(),
            *("load", "worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("SENDOFF_DEBUG") else subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name not in secrets},
            start_new_session=True,
            creationflags=NO_WINDOW,
        )
    except OSError as error:
        message = f"A worker process could not be started: {error.strerror}."
        raise SendoffError("worker_failed", message, "Try fewer, with --workers.") from None


def _tell(process: asyncio.subprocess.Process, message: object) -> None:
    assert process.stdin
    if not process.stdin.is_closing():
        process.stdin.write(framed(message))


async def _heard_from(process: asyncio.subprocess.Process) -> object:
    assert process.stdout
    try:
        (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
        return pickle.loads(await process.stdout.readexactly(size))
    except asyncio.IncompleteReadError:
        return Batch(problem=_DIED, is_last=True)
