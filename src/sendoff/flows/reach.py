"""The files that a run of some flows comes to, through their suites and sub-flows."""

from collections.abc import Iterable
from contextlib import suppress

from sendoff.flows.program import Program, Programs
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Suite
from sendoff.model.flows.steps import SubflowStep
from sendoff.workspace.flow_files import FlowFiles
from sendoff.workspace.flow_reading import is_suite


def files_run_by(files: FlowFiles, path: str, beside: str = "") -> set[str]:
    """What a path, a folder or a pattern stands for, with a suite's members. What is gone is left out."""
    try:
        found = set(files.expand(path, beside))
    except SendoffError:
        return set()
    for location in list(filter(is_suite, found)) if not beside else ():
        if isinstance(suite := files.read(location).document, Suite):
            for name in (*suite.setup, *suite.tests, *suite.teardown):
                found |= files_run_by(files, name, location)
    return found


def programs_reached(programs: Programs, locations: Iterable[str]) -> list[Program]:
    """Each once. A sub-flow that is missing or broken is left out, for the run to report."""
    reached = list(dict.fromkeys(map(programs.at, locations)))
    for program in reached:
        for node in program.graph.nodes.values():
            if isinstance(node.step, SubflowStep):
                with suppress(SendoffError):
                    called = programs.called_from(program, node.step)
                    reached += [] if called in reached else [called]
    return reached
