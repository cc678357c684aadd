"""Stopping in two stages: the first cancel still lets clean-up run, and a second one ends that too."""

import asyncio
from collections.abc import Collection, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


async def see_through(clean_up: Coroutine[Any, Any, None]) -> None:
    """Finish `clean_up` in spite of one cancel, whether that came before it or comes during it."""
    this = asyncio.current_task()
    assert this
    task, interruption = asyncio.create_task(clean_up), None
    while not task.done():
        if this.cancelling() > 1:
            task.cancel()
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as cancel:
            interruption = cancel
    if interruption:
        raise interruption
    task.result()


async def stop_all(tasks: "Collection[asyncio.Task[T]]") -> None:
    """Cancel them, and wait while they clean up. A further cancel is passed on to them."""
    interruption = None
    while unfinished := [task for task in tasks if not task.done()]:
        for task in unfinished:
            task.cancel()
        try:
            await asyncio.wait(unfinished)
        except asyncio.CancelledError as cancel:
            interruption = cancel
    if interruption:
        raise interruption
