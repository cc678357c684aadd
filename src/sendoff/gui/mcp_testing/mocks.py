"""The mocks in the MCP area's list, and the ways to make one."""

import json

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.mcp_testing.trust import settle_trust
from sendoff.gui.runner.entries import Action, Entry
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import captioned, column, frame
from sendoff.model.refs import Ref
from sendoff.operations.areas import mcp_mocks
from sendoff.operations.areas.mcp_mocks import ShownMock
from sendoff.operations.arguments import parse_arguments

ICON = "ghost"
_FIRST_TOOL = """\
tools:
  - name: greet
    description: Greets someone by name.
    inputSchema:
      type: object
      properties:
        name: { type: string }
      required: [name]
    responses:
      - when: { name: nobody }
        error: There is no one to greet.
    text: Hello, {{name}}!
"""


def show(backend: Backend, mock: ShownMock) -> None:
    backend.go_to(Ref(kind="mcp", path=mock.path), "mcp mock")


async def entries(parent: QWidget, backend: Backend) -> list[Entry]:
    def entry(mock: ShownMock) -> Entry:
        actions: dict[str, Action] = {"Open": lambda: show(backend, mock)}
        if mock.url or not mock.problem:
            actions["Stop serving" if mock.url else "Serve"] = lambda: dialogs.attempt(
                parent, switch(backend, mock)
            )
        if mock.problem:
            return Entry(mock.path, mock.name, mock.problem.message, "warning", "bad", actions)
        if mock.url:
            return Entry(mock.path, mock.name, mock.url, ICON, "good", actions, note="served")
        return Entry(mock.path, mock.name, mock.summary, ICON, "muted", actions)

    return list(map(entry, (await backend.run(mcp_mocks.mock_tools, mcp_mocks.MockTools())).mocks))


async def switch(backend: Backend, mock: ShownMock) -> None:
    """Serve it, or stop."""
    await backend.run(
        mcp_mocks.serve_mcp_mock, mcp_mocks.ServeMcpMock(mock=mock.path, is_served=not mock.url)
    )
    await backend.refresh()


async def create(parent: QWidget, backend: Backend) -> None:
    name = await dialogs.ask_name(parent, "New MCP mock", "Weather")
    content = f"name: {json.dumps(name, ensure_ascii=False)}\n{_FIRST_TOOL}"
    made = await backend.run(mcp_mocks.save_mcp_mock, mcp_mocks.SaveMcpMock(name=name, content=content))
    await backend.refresh()
    show(backend, made)


async def record(parent: QWidget, backend: Backend, server: str) -> None:
    await settle_trust(parent, backend, server)
    fields = {
        "name": text_field("Name of the mock", f"{server}-mock"),
        "dictionary_file": text_field("Dictionary of real values", "datasets/mcp.json"),
    }

    async def carry_out(_: Option) -> mcp_mocks.RecordedMock:
        typed = {key: field.text().strip() for key, field in fields.items()}
        here = {"server": server, "environment": backend.environment_id, "overwrite": True}
        return await backend.run(
            mcp_mocks.record_mcp_mock, parse_arguments(mcp_mocks.RecordMcpMock, typed | here)
        )

    content = frame(column(*map(captioned, fields.values()), spacing=12))
    message = (
        "Only tools that are marked read-only, or are in the dictionary, are called. Secrets are masked."
    )
    recorded = await until_done(
        parent, "Record a mock", message, [Option("Record", "primary")], content, carry_out
    )
    await backend.refresh()
    backend.remark(" ".join((f"Recorded {recorded.summary}.", *recorded.notes)))
    show(backend, recorded)
