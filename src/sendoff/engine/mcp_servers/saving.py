"""Add, change and remove a server, as only a person can. What they typed is trusted, and holds no secret."""

import os
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from sendoff.engine.mcp_servers.clearance import Clearance, kept_values
from sendoff.engine.mcp_servers.literals import Credential, without_literals
from sendoff.engine.session import Session
from sendoff.model.errors import StorageError, UsageError
from sendoff.model.mcp.expansion import reference_to
from sendoff.model.mcp.servers import McpServer, is_url
from sendoff.safety.known_values import SHORTEST
from sendoff.safety.secrets import key_for
from sendoff.workspace import disk
from sendoff.workspace.mcp_files import KnownServer, McpFile
from sendoff.workspace.naming import distinct


@dataclass(frozen=True)
class Saved:
    known: KnownServer
    placeholders: list[str]
    """The variables that stand where credentials were typed."""

    notes: list[str]


def save_server(
    session: Session,
    name: str,
    server: McpServer,
    former: KnownServer | None = None,
    typed_in: Path | None = None,
) -> Saved:
    """In the place of the `former` one, if that is given. Without a name, it gets a likely one."""
    files = session.mcp_files
    file = former.file if former else files.for_new_servers()
    if typed_in and not server.cwd and _names_a_file_in(typed_in, server):
        server = server.replace(cwd=_way_to(typed_in, file.folder))

    with _locked(session, file):
        others = [it for it in files.servers() if not former or it.name != former.name]
        name = _free_name(name, server, [it.name for it in others])
        variables = _Variables(name, server, others)
        clean = without_literals(server, session.redactor, variables.stand_in)
        known = files.save(file, name, clean, former.name if former else "")

    # Changing one part of an entry in a form does not vouch for the rest of it.
    is_typed = typed_in or not former or (former.is_usable and not Clearance(session, former).awaits_trust)
    if former:
        _forget(session, former)
    if is_typed:
        Clearance(session, known).set_trusted(True)
    notes = [_keep(session, file, variable, value) for value, variable in variables.by_value.items()]
    return Saved(known, list(variables.by_value.values()), notes)


def remove_server(session: Session, known: KnownServer) -> None:
    with _locked(session, known.file):
        session.mcp_files.remove(known)
    _forget(session, known)


def _names_a_file_in(folder: Path, server: McpServer) -> bool:
    program = [server.command] if Path(server.command).name != server.command else []
    relative = (word for word in (*program, *server.args) if word and not Path(word).is_absolute())
    return any(os.path.lexists(folder / word) for word in relative)


def _way_to(folder: Path, start: Path) -> str:
    """Relative where it can be, so that it holds in a colleague's clone."""
    way = folder.relative_to(start) if folder.is_relative_to(start) else folder
    return "" if folder == start else way.as_posix().replace("$", "$$")


def _locked(session: Session, file: McpFile) -> AbstractContextManager[None]:
    """The lock is in the user's folder, because the file's own may be no workspace."""
    return disk.locked(session.home.folder_for(file.folder) / "mcp.lock")


def _free_name(wanted: str, server: McpServer, taken: list[str]) -> str:
    name = wanted.strip() or distinct(server.likely_name, taken, "-")
    if is_url(name) or "{{" in name or not name.isprintable():
        raise UsageError("invalid_arguments", "That cannot be a server's name.", "Use a word, such as shop.")
    if distinct(name, taken) != name:
        hint = "Choose another name, or remove that one first."
        raise UsageError("already_exists", f'There is already an MCP server "{name}".', hint)
    return name


class _Variables:
    """Names the variables that stand for credentials. One value gets one name."""

    def __init__(self, name: str, server: McpServer, others: list[KnownServer]) -> None:
        self.by_value: dict[str, str] = {}
        self._prefix = key_for(name) if name[0].isalpha() else f"MCP_{key_for(name)}"
        self._own_names = server.env.keys()
        self._taken = {*os.environ, *_variables_of(others)}

    def stand_in(self, typed: Credential) -> str:
        field, value = typed.field, typed.value
        if value not in self.by_value:
            self.by_value[value] = typed.variable or _variable_holding(value, field) or self._new_name(field)
        return reference_to(self.by_value[value])

    def _new_name(self, field: str) -> str:
        word = "TOKEN" if field.lower() == "authorization" else key_for(field).removeprefix("X_")
        taken = {*self._taken, *self.by_value.values()}
        is_free = field in self._own_names and field.isascii() and field.isidentifier() and field not in taken
        return field if is_free else distinct(f"{self._prefix}_{word}", taken, "_")


def _variable_holding(value: str, field: str) -> str | None:
    """Between double quotes, the shell has already put a variable's value where its name was typed."""
    names = [name for name, held in os.environ.items() if held == value and name.isidentifier()]
    if field in names:
        return field
    return names[0] if names and len(value) >= SHORTEST else None


def _keep(session: Session, file: McpFile, variable: str, value: str) -> str:
    """Says what became of the value."""
    swapped = f"A credential was written as {reference_to(variable)}"
    if os.environ.get(variable) == value:
        return f"{swapped}, the variable that holds it."
    try:
        kept_values(session, file.folder).save(variable, None, value)
    except StorageError:
        return f"{swapped}. There is no keyring to keep its value in, so set {variable} before connecting."
    return f"{swapped}. Its value is in your keyring; elsewhere, as in CI, set {variable}."


def _forget(session: Session, gone: KnownServer) -> None:
    """Its trust, and the values that no other server uses."""
    if not gone.is_usable:
        return
    Clearance(session, gone).set_trusted(False)
    for variable in set(gone.server.variables) - _variables_of(session.mcp_files.servers()):
        with suppress(StorageError):
            kept_values(session, gone.file.folder).delete(variable, None)


def _variables_of(servers: list[KnownServer]) -> set[str]:
    return {name for it in servers if it.is_usable for name in it.server.variables}
