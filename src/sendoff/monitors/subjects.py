"""What the names in a monitor stand for. Saving it, listing it and running it all ask here."""

from typing import NamedTuple

from sendoff.model.documents import Environment
from sendoff.model.flows.files import Suite
from sendoff.model.monitors import Monitor
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.workspace.workspace import Workspace


class Subject(NamedTuple):
    title: str
    environment: Environment | None
    by_ids: Monitor
    """The same monitor with ids for names, which are never ambiguous and survive renaming."""


def subject_of(workspace: Workspace, monitor: Monitor) -> Subject:
    """Raises if anything that it names is gone."""
    environment = workspace.environment(
        monitor.environment or suite_environment(workspace, monitor.test_file)
    )
    monitor = monitor.replace(environment=environment.id if environment else "")
    if monitor.test_file:
        file = workspace.tests.find(monitor.test_file)
        return Subject(file.name, environment, monitor.replace(test_file=file.location))

    collection = workspace.collections.find(monitor.collection)
    place = collection.find(monitor.folder, "folder") if monitor.folder else collection
    requests = [place.find(name, "request") for name in monitor.requests]
    title = PATH_SEPARATOR.join(filter(None, (place.title, ", ".join(it.name for it in requests))))
    by_ids = monitor.replace(
        collection=collection.id,
        folder=place.id if monitor.folder else "",
        requests=tuple(it.id for it in requests),
    )
    return Subject(title, environment, by_ids)


def suite_environment(workspace: Workspace, test_file: str) -> str:
    """Empty unless that is a suite with an environment of its own."""
    document = workspace.tests.find(test_file).document if test_file else None
    return (document.environment or "") if isinstance(document, Suite) else ""
