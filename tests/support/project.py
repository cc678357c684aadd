"""A workspace on disk, and the ways a test uses it inside its own process."""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import Any

from sendoff.model.caller import Caller
from sendoff.operations.definition import Operation
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.opening import open_for_agents, open_workspace

PERSON = Caller("person", "test")
AGENT = Caller("agent", "test agent")


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        if not (root / "workspace.json").exists():
            self.write({"workspace.json": {"format": 1, "id": "test", "name": "Test"}})

    def write(self, files: Mapping[str, str | bytes | dict[str, Any]]) -> None:
        """Text is dedented. A dict is written as JSON, which is YAML too."""
        for name, content in files.items():
            text = json.dumps(content) if isinstance(content, dict) else content
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(
                dedent(text).lstrip("\n").encode() if isinstance(text, str) else text
            )

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    @cached_property
    def dispatcher(self) -> Dispatcher:
        return open_workspace(self.root)

    async def restart(self, *, as_server: bool = False) -> None:
        """Forget what was in memory, as a new process would. A server binds its secrets as it starts."""
        await self.close()
        if as_server:
            self.dispatcher = open_for_agents(str(self.root))

    async def close(self) -> None:
        if "dispatcher" in vars(self):
            await self.dispatcher.close()
            del self.dispatcher

    async def call(self, tool: str, caller: Caller = PERSON, /, **arguments: object) -> dict[str, Any]:
        return (await self.dispatcher.call(tool, arguments, caller)).data

    async def run(
        self, operation: Operation[Any, Any], caller: Caller = PERSON, /, **arguments: object
    ) -> Any:
        """Any operation, person-only ones too, with its typed result."""
        return await self.dispatcher.run(operation, operation.input.model_validate(arguments), caller)
