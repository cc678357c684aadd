"""Ask Schemathesis for values that fit a schema, or nearly do.

It has a process of its own. There it can be ended at any moment and cannot stall the window, and a seed gives
the same values every time: Hypothesis also draws on the constants of whatever modules are loaded.
"""

import asyncio
import json
import os
from collections.abc import AsyncGenerator
from contextlib import suppress
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

from sendoff.engine.extras import how_to_install
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import MEGABYTE
from sendoff.openapi.dialect import Schema
from sendoff.processes import NO_WINDOW, module_command
from sendoff.safety.secrets import confidential_variables

MOST_BOUNDARY_CASES = 1000
_PATIENCE_SECONDS = 30
_LONGEST_CASE = 32 * MEGABYTE


class GenerationError(SendoffError):
    def __init__(self, why: str) -> None:
        super().__init__("not_generated", f"Not all of its cases could be made up: {why}", "")


class Generator:
    def __init__(self, cache: Path, seed: int, random_cases: int) -> None:
        if find_spec("schemathesis") is None:
            message = "Fuzzing needs Schemathesis, which is not installed."
            raise UsageError("missing_extra", message, how_to_install("fuzz"))
        self._folder = cache / "fuzzing"
        self._order = {"seed": seed, "random_cases": random_cases, "most_boundaries": MOST_BOUNDARY_CASES}
        self._process: asyncio.subprocess.Process | None = None

    async def values(self, schema: Schema, definitions: Json) -> AsyncGenerator[dict[str, Json], None]:
        """Boundaries first, and then random values."""
        process = self._process = self._process or await self._start()
        assert process.stdin
        assert process.stdout
        order = self._order | {"schema": schema, "definitions": definitions}
        is_done = False
        try:
            process.stdin.write(json.dumps(order, default=_plain).encode() + b"\n")
            while "case" in (line := await _next_line(process.stdout)):
                yield line["case"]
            is_done = True
        finally:
            if not is_done:
                await self.aclose()
        if line["done"]:
            raise GenerationError(line["done"])

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _start(self) -> asyncio.subprocess.Process:
        self._folder.mkdir(parents=True, exist_ok=True)
        secrets = confidential_variables()
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in secrets and not name.startswith("SCHEMATHESIS_")
        }
        return await asyncio.create_subprocess_exec(
            *module_command(f"{__package__}.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            cwd=self._folder,  # where Hypothesis keeps its tables of characters
            env=inherited | {"PYTHONHASHSEED": "0"},
            limit=_LONGEST_CASE,
            creationflags=NO_WINDOW,
        )


def _plain(number: Decimal) -> int | float:
    """FastAPI writes an integer's maximum as 5000.0, which would be sent so."""
    return int(number) if number == int(number) else float(number)


async def _next_line(reader: asyncio.StreamReader) -> dict[str, Json]:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            line = await reader.readline()
    except TimeoutError:
        raise GenerationError(f"Schemathesis found none for {_PATIENCE_SECONDS} s.") from None
    except ValueError:
        raise GenerationError("one would be too large.") from None
    if not line.endswith(b"\n"):
        raise GenerationError("Schemathesis stopped.")
    message: dict[str, Json] = json.loads(line)
    return message
