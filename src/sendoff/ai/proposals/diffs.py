"""A change as it may be shown to anyone: a credential that is typed into a nearby line is left out."""

from sendoff.engine.session import Session
from sendoff.flows.credentials import without_credentials
from sendoff.model.approval import FileChange
from sendoff.model.base import Model
from sendoff.model.documents import Environment, Request
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.diffs import file_changes
from sendoff.workspace.flow_files import is_test_location
from sendoff.workspace.flow_reading import read_flow_file
from sendoff.workspace.understudy import Difference


def change_of(session: Session, location: str, before: bytes | None, after: bytes | None) -> FileChange:
    placeholders = Placeholders(session.redactor.names)
    old, new = (it and _cleaned(session, location, it, placeholders) for it in (before, after))
    (change,) = file_changes([Difference(location, old, new)])
    return change.replace(diff=session.redactor.text(change.diff))


def _cleaned(session: Session, location: str, content: bytes, placeholders: Placeholders) -> bytes:
    files = session.workspace.store.files
    document: Model
    if is_test_location(location):
        document = without_credentials(read_flow_file(content, location, session.limits).flow, placeholders)
    elif location.startswith("environments/"):
        environment = files.parse(content, location, Environment)
        document = environment.replace(variables=placeholders.variables(environment.variables, location))
    else:
        document = placeholders.request(files.parse(content, location, Request))
    return files.render(document, location, content)
