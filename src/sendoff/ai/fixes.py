"""The fixes that a model may suggest for a failing or flaky test, and the candidates that they become."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.proposals.edits import Assignment, Revision
from sendoff.ai.replies import Prose, Reply
from sendoff.ai.subjects import Subject
from sendoff.ai.verifying.candidates import Candidate, Record
from sendoff.engine.checks.examiner import claim_of
from sendoff.model import exact_json
from sendoff.model.documents import Check, Environment
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.templates import is_variable_name, placeholder_for
from sendoff.workspace.workspace import Workspace

FIXES = """\
A fix is one of these, or null:
{"check":2,"becomes":CHECK} replaces the test's check number 2.
{"set":{"json":{"name":"{{$guid}}"}}} sets keys of the test: url, params, headers, json or extract.
{"variable":"NAME","value":"VALUE"} sets a variable of the environment.
Never skip a test, drop a check, or make an error pass."""


class Fix(Reply):
    check: int | None = None
    becomes: Check | None = None
    set: dict[str, Json] = {}
    variable: str = ""
    value: Prose = ""


def described_test(subject: Subject, failed: Iterable[Check | None], disclosure: Disclosure) -> str:
    failed = list(failed)
    checks = (
        f"check {number}{' FAILED' if check in failed else ''}: {disclosure.check(check)}"
        for number, check in enumerate(subject.checks, 1)
    )
    return "\n".join((f"test: {subject.title}", disclosure.request(subject.step.request, 400), *checks))


@dataclass(frozen=True)
class Patient:
    """A test that a fix is for."""

    subject: Subject
    record: Record


def candidates_for(
    fix: Fix, patients: Sequence[Patient], workspace: Workspace, environment: Environment | None
) -> list[Candidate]:
    """The model saw the first patient. A new check also goes to the others that have the same old one."""
    subject, record = patients[0].subject, patients[0].record
    candidates = []
    if fix.check is not None or fix.becomes:
        if not (fix.check and 1 <= fix.check <= len(subject.checks)):
            raise UsageError("invalid_fix", f"It names no check that {subject.title} has.")
        if fix.becomes is None:
            raise UsageError("invalid_fix", "Dropping a check is no fix.")
        old = subject.checks[fix.check - 1]
        alike = (it for it in patients if old in it.subject.checks)
        candidates += [replacement(it.subject, old, fix.becomes, it.record) for it in alike]
    if fix.set:
        edit = Revision(location=subject.location, step=subject.ref.step, keys=exact_json.dumps(fix.set))
        title = f"{subject.title}: set {', '.join(fix.set)}"
        candidates.append(Candidate(title, edit, subject.ref, subject=subject, record=record))
    if fix.variable:
        candidates.append(_assignment(fix, workspace, environment, [it.subject.ref for it in patients]))
    return candidates


def _assignment(
    fix: Fix, workspace: Workspace, environment: Environment | None, tests: Sequence[Ref]
) -> Candidate:
    if environment is None or not is_variable_name(fix.variable):
        raise UsageError("invalid_fix", f'There is no environment that could have "{fix.variable}".')
    location = next(
        it.location for it in workspace.environments.files() if it.environment.id == environment.id
    )
    edit = Assignment(location=location, name=fix.variable, value=fix.value)
    title = f"{environment.name}: set {placeholder_for(fix.variable)}"
    return Candidate(title, edit, Ref(kind="environment", environment_id=environment.id), tests=tests)


def replacement(subject: Subject, old: Check, new: Check, record: Record) -> Candidate:
    """It is made where the check is written, which for a step may be the saved request that it names."""
    owner = subject.owner_of(old)
    old_text, new_text = (exact_json.dumps(it.as_written()) for it in (old, new))
    edit = Revision(location=owner.location, step=owner.ref.step, old_check=old_text, new_check=new_text)
    title = f"{owner.title}: check that {claim_of(new)}"
    return Candidate(title, edit, owner.ref, subject=owner, tests=[subject.ref], record=record)
