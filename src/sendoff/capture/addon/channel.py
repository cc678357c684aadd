"""Lines of JSON to and from Sendoff, in the forms of `wire.py`. When its input closes, this process ends."""

import asyncio
import json
import os
import threading
import time
from itertools import count
from typing import Any

Object = dict[str, Any]

_LAST_WORDS_SECONDS = 2


class Channel:
    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever mitmproxy prints must not come between the lines
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Object]] = {}
        self.closed = asyncio.Event()
        threading.Thread(target=self._listen, args=(asyncio.get_running_loop(),), daemon=True).start()

    def tell(self, kind: str, **facts: object) -> None:
        """This blocks while Sendoff is behind, so that no queue can grow."""
        try:
            self._output.write(json.dumps({"kind": kind, **facts}).encode() + b"\n")
            self._output.flush()
        except OSError:
            os._exit(0)

    async def ask(self, kind: str, **facts: object) -> Object:
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.Future[Object]()
        self.tell(kind, number=number, **facts)
        return await answer

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            for line in self._input:
                loop.call_soon_threadsafe(self._deliver, json.loads(line))
            loop.call_soon_threadsafe(self.closed.set)
            time.sleep(_LAST_WORDS_SECONDS)
        finally:
            os._exit(0)

    def _deliver(self, reply: Object) -> None:
        answer = self._waiting.pop(reply["number"])
        if not answer.done():
            answer.set_result(reply["answer"])
