"""Take each step as soon as those that it waits for are over."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

from sendoff.flows.cancelling import stop_all
from sendoff.model.flows.graph import Graph, Node

_MOST_AT_ONCE = 256


async def take_in_order(
    graph: Graph, nodes: list[Node], take: Callable[[Node], Coroutine[Any, Any, None]]
) -> None:
    """A step that is not among `nodes` counts as over."""
    blockers = dict.fromkeys((node.key for node in nodes), 0)
    for node in nodes:
        blockers[node.key] = sum(key in blockers for key in node.waits_for)
    ready = deque(node for node in nodes if not blockers[node.key])
    running: dict[asyncio.Task[None], Node] = {}
    ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()

    try:
        while ready or running:
            if len(ready) == 1 and not running:  # as in any plain list, which then needs no tasks
                await take(node := ready.pop())
            else:
                while ready and len(running) < _MOST_AT_ONCE:
                    task = asyncio.create_task(take(ready[0]))
                    running[task] = ready.popleft()
                    task.add_done_callback(ended.put_nowait)
                node = running.pop(task := await ended.get())
                task.result()

            for key in filter(blockers.__contains__, graph.followers[node.key]):
                blockers[key] -= 1
                if not blockers[key]:
                    ready.append(graph.nodes[key])
    finally:
        await stop_all(running)
