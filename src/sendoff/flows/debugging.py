"""Breakpoints, and going through a flow one step at a time."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Literal

Resumption = Literal["continue", "step"]


class Debugger:
    """A breakpoint is the key of a step, in whichever of the run's files."""

    def __init__(self, breakpoints: Iterable[str] = (), *, is_stepping: bool = False) -> None:
        self.breakpoints = set(breakpoints)
        self._is_stepping = is_stepping
        self._resumed = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()

    async def wait_before(self, key: str, announce: Callable[[], None]) -> None:
        """While one step is held, no other starts."""
        async with self._one_at_a_time:
            if self._is_stepping or key in self.breakpoints:
                self._resumed.clear()
                announce()
                await self._resumed.wait()

    def resume(self, how: Resumption) -> None:
        self._is_stepping = how == "step"
        self._resumed.set()

    def detach(self) -> None:
        """A run that is being stopped cleans up without waiting for anybody."""
        self.breakpoints.clear()
        self.resume("continue")
