"""Noticing a change to anything that a run of test files depends on."""

import asyncio
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import perf_counter

from sendoff.engine.session import Session
from sendoff.flows.program import Program, Programs
from sendoff.flows.starting import Launch
from sendoff.model import exact_json
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.steps import HttpStep, SubflowStep
from sendoff.workspace.workspace import MANIFEST

_PAUSE_SECONDS = 0.3
_RESTING_PER_LOOK = 5
_FILE_NAME = re.compile(r"[^{}:\n\0]{1,250}\.\w{1,8}")

Stamps = Mapping[str, str]
"""For each source, something that changes when it does."""


async def wait_for_change(session: Session, launch: Launch, known: Stamps) -> Stamps:
    """It returns once they differ from `known` and hold still, since an editor may save in several steps."""
    previous = known
    while True:
        began = perf_counter()
        current = stamps_of(session, launch)
        if current == previous != known:
            return current
        previous = current
        await asyncio.sleep(max(_PAUSE_SECONDS, _RESTING_PER_LOOK * (perf_counter() - began)))


def stamps_of(session: Session, launch: Launch) -> Stamps:
    root, programs = session.workspace.root, Programs(session.workspace, launch.files)
    stamps = {
        MANIFEST: _stamp(root / MANIFEST),
        "environments": _digest(session.workspace.environments.files()),
    }
    if data := launch.chosen_data or launch.setup.data:
        stamps[launch.setup.data] = (
            _stamp(root / data) + _stamp(root / "datasets" / data) + _stamp(Path(data))
        )

    files = programs.files
    pending = [it for path in launch.setup.paths for it in _expanded(programs, path)]
    pending += [] if launch.setup.paths else files.locations()
    seen = set[str]()
    while pending:
        if (location := pending.pop()) not in seen:
            seen.add(location)
            program = programs.at(location)
            stamps[location] = _stamp(files.root / location)
            stamps |= _named_by(program, files.root)
            pending += _run_by(program, programs)
    return stamps


def _run_by(program: Program, programs: Programs) -> list[str]:
    document = program.file.document
    if isinstance(document, Suite):
        names = [*document.setup, *document.tests, *document.teardown]
    else:
        names = [step.file for step in (document.tests if document else ()) if isinstance(step, SubflowStep)]
    return [found for name in names for found in _expanded(programs, name, program.file.location)]


def _expanded(programs: Programs, name: str, beside: str = "") -> list[str]:
    with suppress(SendoffError):  # its coming back is a change too
        return programs.files.expand(name, beside)
    return []


def _named_by(program: Program, root: Path) -> Iterator[tuple[str, str]]:
    """Its saved requests, and whatever it names that is a file: data, uploads and schemas."""
    flow = program.file.document
    if not isinstance(flow, Flow):
        return
    for key, node in program.graph.nodes.items():
        if isinstance(node.step, HttpStep) and node.step.request:
            yield f"{node.step.request}, as {program.file.location} uses it", _digest(program.steps[key])

    for name in filter(_FILE_NAME.fullmatch, exact_json.strings_in(flow.as_written())):
        for start in ("", posixpath.dirname(program.file.location), "datasets"):
            if stamp := _stamp(root / start / name):
                yield posixpath.join(start, name), stamp


def _stamp(path: Path) -> str:
    with suppress(OSError, ValueError):
        status = path.stat()
        return f"{status.st_mtime_ns} {status.st_size}"
    return ""


def _digest(content: object) -> str:
    return sha256(ascii(content).encode()).hexdigest()
