"""Writing test files so that no typed credential and no new error lands in one."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, step_without_credentials, without_credentials
from sendoff.flows.linting import Finding, Linter
from sendoff.model.errors import UsageError
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import FlowStep
from sendoff.model.wording import counted
from sendoff.safety.placeholders import Placeholder, Placeholders
from sendoff.workspace.flow_reading import FlowFile, read_flow_file

_MENDED_BY_A_LATER_EDIT = ("missing-file", "used-before-set", "no-response")
"""A flow is built a piece at a time, so these errors are reported and not refused."""

_MOST_ERRORS_NAMED = 5


class Written(NamedTuple):
    before: FlowFile
    file: FlowFile
    problems: list[Finding]
    placeholders: list[Placeholder]


def edit_flow(session: Session, location: str, change: Callable[[Flow], Flow]) -> Written:
    """A file that is not there starts out empty. Credentials that it had already stay as they are."""
    workspace = session.workspace
    with workspace.store.lock():
        before = _present(session, location)
        changed = change(before.flow)
        placeholders = placeholders_for(session, before.flow, changed)
        placeholders.spare(typed_credentials(session, before.flow))
        steps = (_cleaned(step, before.flow, placeholders) for step in changed.tests)
        cleaned = changed.replace(tests=tuple(steps), output=placeholders.data(changed.output, "the output"))
        content = workspace.store.files.render(cleaned, location, before.content or None)
        return _land(session, before, content, placeholders, is_new=False)


def write_text(session: Session, location: str, content: bytes) -> Written:
    """The file gets these very bytes, but for its credentials."""
    workspace = session.workspace
    draft = read_flow_file(content, location, session.limits)
    placeholders = placeholders_for(session, *filter(None, [draft.document]))
    if draft.document:
        _refuse(_errors_among(Linter(session).findings(draft)))  # with the lines of the text as it was given
        cleaned = without_credentials(draft.document, placeholders)
        content = workspace.store.files.render(cleaned, location, content)
    with workspace.store.lock():
        return _land(session, _present(session, location), content, placeholders, is_new=True)


def typed_credentials(session: Session, flow: Flow) -> list[Placeholder]:
    placeholders = Placeholders(session.redactor.names)
    without_credentials(flow, placeholders)
    return placeholders.found


def _cleaned(step: FlowStep, before: Flow, placeholders: Placeholders) -> FlowStep:
    is_untouched = any(step is other for other in before.tests)
    return step if is_untouched else step_without_credentials(step, placeholders)


def _present(session: Session, location: str) -> FlowFile:
    tests = session.workspace.tests
    return tests.read(location) if tests.exists(location) else read_flow_file(b"", location, session.limits)


def _land(
    session: Session, before: FlowFile, content: bytes, placeholders: Placeholders, *, is_new: bool
) -> Written:
    linter = Linter(session)
    problems = linter.findings(read_flow_file(content, before.location, session.limits))
    errors = _errors_among(problems)
    if errors and not is_new:
        known = Counter(it.rule for it in linter.findings(before))
        added = Counter(it.rule for it in errors) - known
        errors = [it for it in errors if it.rule in added]
    _refuse(errors)
    file = session.workspace.tests.write(before.location, content)
    return Written(before, file, problems, placeholders.found)


def _errors_among(findings: list[Finding]) -> list[Finding]:
    return [it for it in findings if it.level == "error" and it.rule not in _MENDED_BY_A_LATER_EDIT]


def _refuse(errors: list[Finding]) -> None:
    if not errors:
        return
    told = [f"Line {it.line}: {it.message}" if it.line else it.message for it in errors[:_MOST_ERRORS_NAMED]]
    message = f"Nothing was written, because of {counted(len(errors), 'error')}. {' '.join(told)}"
    raise UsageError("invalid_test", message, errors[0].hint or "sendoff_guide has the format of test files.")
