"""Use another tool's files as they are, for one run, without importing them."""

from pathlib import Path

from sendoff.engine.session import Session
from sendoff.formats.imported import Imported
from sendoff.formats.reading import read_definition
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError
from sendoff.model.tree import Branch
from sendoff.workspace import disk


def collection_in(path: Path, session: Session) -> Branch:
    imported = _read(path, session)
    if not imported.collections:
        hint = "Give the collection's file first, and this one after -e or -g."
        raise UsageError("unknown_format", f"{path.name} is a {imported.format}, not a collection.", hint)
    return imported.collections[0]


def environment_in(path: Path, session: Session) -> Environment:
    """Whoever names the file on the command line has chosen its values, so no guard second-guesses them."""
    imported = _read(path, session)
    if imported.collections:
        hint = "Export the environment from Postman, and give that file."
        raise UsageError("unknown_format", f"{path.name} is a collection, not an environment.", hint)

    environment = next(iter(imported.environments), Environment(name=path.stem, variables=imported.globals))
    for entry in environment.variables:
        if entry.name in environment.secrets or entry.name in session.redactor.names:
            session.redactor.learn(entry.value, slot=(path, entry.name))
    return environment.replace(id=f"file:{path.resolve()}", production=False, secrets=())


def _read(path: Path, session: Session) -> Imported:
    return read_definition(disk.read_bytes(path, session.limits), path.name, session.limits)
