"""A mock's JavaScript. It runs in the scripts' sandbox, and can reach no variable, file or network."""

import asyncio
import json
import secrets

from sendoff.engine.scripts.sandbox import Budget, OutOfTimeError, Sandbox
from sendoff.model import exact_json
from sendoff.model.errors import LimitError, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

_MOST_RANDOM_BYTES = 65_536

# All that comes before the source is on its first line, so that an error has the line that was typed.
_FRAME = (
    "const {{ args, state }} = JSON.parse({given}); "
    "return {{ answer: await (async () => {{ {source}\n}})(), state }};"
)


class Scripts:
    """They take turns, so that each finds `state` as the one before left it."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._sandbox = Sandbox()
        self._turn = asyncio.Lock()
        self._state: Json = {}

    async def holds(self, condition: str, arguments: dict[str, Json]) -> bool:
        return bool(await self.result_of(f"return Boolean({condition}\n);", arguments, "condition"))

    async def result_of(self, source: str, arguments: dict[str, Json], noun: str = "script") -> Json:
        limits, host = self._limits, _Host()
        budget = Budget(limits.script_bytes, limits.script_seconds, limits.script_wait_seconds)
        async with self._turn:
            given = json.dumps(exact_json.dumps({"args": arguments, "state": self._state}))
            job = {"source": _FRAME.format(given=given, source=source), "kind": "step", "owner": "mock"}
            try:
                await self._sandbox.run(job | {"location": [], "info": {}, "response": None}, host, budget)
            except OutOfTimeError as overrun:
                limit = "scriptSeconds" if overrun.was_busy else "scriptWaitSeconds"
                seconds = budget.busy_seconds if overrun.was_busy else budget.total_seconds
                raise LimitError(f"The mock's {noun}", limit, seconds) from None

            if failure := host.failure:
                line = min(failure.get("line", 1), source.count("\n") + 1)
                raise SendoffError("script_error", f"The {noun} failed at line {line}: {failure['message']}")
            self._state = host.returned.get("state", self._state)
            return host.returned.get("answer")

    async def close(self) -> None:
        await self._sandbox.close()


class _Host:
    def __init__(self) -> None:
        self.returned: dict[str, Json] = {}
        self.failure: dict[str, Json] | None = None

    def hear(self, name: str, *arguments: Json) -> None:
        if name == "fail":
            self.failure = arguments[0]
        elif name == "set" and arguments[0] == "extracted":
            _, key, _, [value] = arguments
            self.returned[key] = value

    def answer(self, name: str, *arguments: Json) -> Json:
        if name != "random":
            raise _out_of_reach()
        return secrets.token_hex(min(arguments[0], _MOST_RANDOM_BYTES))

    async def begin(self, name: str, *arguments: Json) -> Json:
        if name != "sleep":
            raise _out_of_reach()
        await asyncio.sleep((arguments[0] or 0) / 1000)


def _out_of_reach() -> SendoffError:
    return SendoffError("not_in_a_mock", "A mock has no variables and sends nothing.", "Use args and state.")
