"""The scripts that running some test files would run, for a person to read and trust."""

from contextlib import suppress
from typing import NamedTuple

from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Suite
from sendoff.model.flows.steps import HttpStep, SubflowStep
from sendoff.model.tree import PATH_SEPARATOR, Step
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.flow_requests import FlowRequests
from sendoff.workspace.workspace import Workspace


class ScriptsRun(NamedTuple):
    own: list[tuple[str, str]]
    """The place and the source of each script that a step has."""

    saved: list[Step]
    """The saved requests that steps name, which have scripts of their own."""


def scripts_run_by(workspace: Workspace, path: str | None) -> ScriptsRun:
    """Of a file, a suite or a folder with the flows that those run, or without a `path` of all files."""
    tests, requests, found = workspace.tests, FlowRequests(workspace.collections), ScriptsRun([], [])
    locations = tests.expand(path, with_suites=True) if path else tests.locations()
    seen = set(locations)
    for location in locations:  # which grows meanwhile
        file = tests.read(location)
        for node in file.graph.nodes.values():
            place = f"{location}{PATH_SEPARATOR}{node.name}"
            found.own.extend((f"{place} ({kind})", source) for kind, source in node.step.scripts.items())
            if isinstance(node.step, HttpStep) and node.step.request:
                with suppress(SendoffError):
                    found.saved.append(requests.saved(node.step.request))
        for name in _files_named_in(file):
            with suppress(SendoffError):
                named = [it for it in tests.expand(name, location) if it not in seen]
                locations.extend(named)
                seen.update(named)
    return found


def _files_named_in(file: FlowFile) -> list[str]:
    if isinstance(suite := file.document, Suite):
        return [*suite.setup, *suite.tests, *suite.teardown]
    return [node.step.file for node in file.graph.nodes.values() if isinstance(node.step, SubflowStep)]
