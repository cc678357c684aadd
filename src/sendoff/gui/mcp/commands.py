"""What a person does to a server as a whole."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.forms import until_done
from sendoff.gui.mcp.server_form import ServerForm
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.areas.mcp_calling import ImportFromTerminal, import_mcp_tools_as_person
from sendoff.operations.areas.mcp_servers import (
    McpServerSummary,
    NamesServer,
    SavedMcpServer,
    SaveMcpServer,
    open_mcp_server,
    remove_mcp_server,
    save_mcp_server,
)


async def add(parent: QWidget, backend: Backend) -> None:
    await _save(parent, backend, ServerForm(), "Add an MCP server", Option("Add", "primary"))


async def edit(parent: QWidget, backend: Backend, name: str) -> None:
    opened = await backend.run(open_mcp_server, NamesServer(server=name))
    form = ServerForm(opened.name, opened.entry)
    await _save(parent, backend, form, "Edit the MCP server", Option("Save", "primary"), opened.ref)


async def _save(
    parent: QWidget, backend: Backend, form: ServerForm, title: str, option: Option, former: Ref | None = None
) -> None:
    async def carry_out(_: Option) -> SavedMcpServer:
        replaces = (former.path or "") if former else ""
        return await backend.run(
            save_mcp_server, SaveMcpServer(entry=form.entry(), name=form.name, replaces=replaces)
        )

    saved = await until_done(parent, title, "", [option], form, carry_out)
    notes = saved.notes
    if former and former != saved.ref:
        notes = [*notes, f'Saved calls that name "{former.path}" are unchanged.']
    if notes:
        backend.remark(" ".join(notes))
    await backend.refresh()
    backend.go_to(saved.ref)
    if former and former != saved.ref:
        backend.removed.emit([former])  # last, since `parent` may be the very page that this closes


async def remove(parent: QWidget, backend: Backend, server: McpServerSummary) -> None:
    message = f"It is taken out of {server.file}. Saved calls to it stay, and will fail."
    await Dialog(parent, f'Remove "{server.name}"?', message, [CANCEL, Option("Remove", "danger")]).choice()
    await backend.run(remove_mcp_server, NamesServer(server=server.name))
    backend.removed.emit([server.ref])
    await backend.refresh()


async def import_tools(backend: Backend, name: str) -> None:
    wanted = ImportFromTerminal(server=name, environment=backend.environment_id)
    report = await backend.run(import_mcp_tools_as_person, wanted)
    await backend.refresh()
    backend.added.emit(report.refs)
    said = f'Imported {counted(report.requests, "tool")} into "{report.collections[0]}".'
    backend.remark(said, "Open", lambda: backend.go_to(report.refs[0]))
