"""Worker processes for scripts that run at the same time. One is enough for scripts that take turns."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sendoff.engine.scripts.sandbox import Sandbox

_MOST_WORKERS = 8


class SandboxPool:
    def __init__(self) -> None:
        self._all: list[Sandbox] = []
        self._idle: list[Sandbox] = []
        self._places = asyncio.Semaphore(_MOST_WORKERS)

    @asynccontextmanager
    async def borrowed(self) -> AsyncIterator[Sandbox]:
        async with self._places:
            if not self._idle:
                self._all.append(Sandbox())
                self._idle.append(self._all[-1])
            sandbox = self._idle.pop()
            try:
                yield sandbox
            finally:
                self._idle.append(sandbox)

    async def close(self) -> None:
        for sandbox in self._all:
            await sandbox.close()
