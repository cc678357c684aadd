"""Run the capture proxy for as long as its session lasts."""

import asyncio
from contextlib import suppress

from sendoff.capture.proxy import Choices, Proxy
from sendoff.drift.following import Follower
from sendoff.engine.session import Session
from sendoff.model.caller import Caller


async def start(session: Session, caller: Caller, choices: Choices) -> tuple[Proxy, "asyncio.Task[None]"]:
    """Returns once it listens. The task ends when the capture does, and cancelling it stops the capture."""
    await session.learn_secrets()
    drift = Follower(session)
    proxy = await Proxy.start(session, caller, choices, drift.nudge)
    task = asyncio.create_task(drift.accompany(proxy.serve()))
    session.services.add(task)
    task.add_done_callback(session.services.discard)
    await asyncio.sleep(0)  # a task that is cancelled before its first step would not clean up
    return proxy, task


async def stop(task: "asyncio.Task[None]") -> None:
    """Raises what ended it, if it ended by itself."""
    task.cancel()
    await asyncio.wait([task])
    with suppress(asyncio.CancelledError):
        task.result()
