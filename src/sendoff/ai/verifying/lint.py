"""What can be told by reading: that it lints, names only saved requests, and uses only defined variables."""

import re
from collections.abc import Iterator

from sendoff.ai.subjects import given_names
from sendoff.ai.verifying.badges import Remark, badge_of
from sendoff.ai.verifying.candidates import Prospect
from sendoff.engine.checks.examiner import verify_check
from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.extraction import validate_source
from sendoff.engine.protocols.http.outgoing import checked_header, checked_method
from sendoff.engine.session import Session
from sendoff.flows.adopting import variables_used_by
from sendoff.flows.linting import Finding, Linter
from sendoff.model import exact_json
from sendoff.model.documents import Request
from sendoff.model.errors import SendoffError
from sendoff.model.flows.steps import HttpStep
from sendoff.model.proposals import Badge
from sendoff.model.templates import has_placeholder, names_in, placeholder_for
from sendoff.model.tree import Step
from sendoff.workspace.flow_reading import read_flow_file
from sendoff.workspace.flow_requests import FlowRequests

_OF_VARIABLES = ("undefined-variable", "used-before-set")
_VARYING_SEGMENT = re.compile(r":.*|.*[\d{].*")


def read_over(prospect: Prospect) -> Iterator[Badge]:
    if prospect.file:
        findings, is_ai = _new_findings(prospect), prospect.candidate.is_ai
        errors = (it for it in findings if it.level == "error" and it.rule not in _OF_VARIABLES)
        flaws = [Remark("failed", it.message) for it in errors]
        flaws += (Remark("failed", it.message) for it in findings if it.rule == "never-runs" and is_ai)
        undefined = [_of_variable(prospect, it) for it in findings if it.rule in _OF_VARIABLES]
    else:
        flaws = [remark for _, step in prospect.changed for remark in _flaws_of_request(step)]
        undefined = [remark for _, step in prospect.changed for remark in _undefined_in(prospect, step)]

    yield badge_of("lint", flaws, "It has no errors.")
    if prospect.file and prospect.before is None:
        yield badge_of("saved requests", _of_saved_requests(prospect), "Every step names a saved request.")
    if prospect.changed:
        yield badge_of("variables", undefined, "Each is defined before it is used.")


def defined_names(session: Session, step: Step) -> set[str]:
    """Those that are given to it, and those that any saved request extracts."""
    return given_names(session, step) | _extracted_names(session)


def _extracted_names(session: Session) -> set[str]:
    return {name for saved in session.workspace.collections.steps() for name in saved.request.extract}


def _new_findings(prospect: Prospect) -> list[Finding]:
    """What was wrong with a file before is not held against a change to it."""
    assert prospect.file
    linter, known = Linter(prospect.session), set()
    if prospect.before is not None:
        old = read_flow_file(prospect.before, prospect.location, prospect.session.limits)
        known = {(it.step, it.message) for it in linter.findings(old)}
    return [it for it in linter.findings(prospect.file) if (it.step, it.message) not in known]


def _of_variable(prospect: Prospect, finding: Finding) -> Remark:
    """Nothing can mend one that a saved request uses, and that the whole workspace lacks."""
    name = next(names_in(finding.message), "")
    own = {it for written, _ in prospect.changed for it in names_in(exact_json.dumps(written.as_written()))}
    if finding.level == "error" or (prospect.candidate.is_ai and name in own):
        return Remark("failed", finding.message)
    if prospect.candidate.is_ai and name in _extracted_names(prospect.session):
        return Remark("failed", f"It leaves out the request that extracts {placeholder_for(name)}.")
    return Remark("unverified", f"{finding.message} It needs a value before the flow runs.")


def _flaws_of_request(step: Step) -> Iterator[Remark]:
    request = step.request
    try:
        if request.protocol == "http":
            checked_method(request.method)
        for header in request.headers:
            if header.enabled and header.name and not has_placeholder(header.name):
                checked_header(header.name, header.name, header.value)
        for check in request.assertions:
            verify_check(check)
        for source in request.extract.values():
            validate_source(source)
    except SendoffError as error:
        yield Remark("failed", f"{error.problem.message} {error.problem.hint}".strip())


def _undefined_in(prospect: Prospect, step: Step) -> Iterator[Remark]:
    subject = prospect.candidate.subject
    inherited = subject.step if subject else Step(Request(url=""), step.ancestors)
    if new := variables_used_by(step) - variables_used_by(inherited) - DYNAMIC_VARIABLES.keys():
        for name in sorted(new - defined_names(prospect.session, step)):
            yield Remark("failed", f"Nothing defines {placeholder_for(name)}.")


def _of_saved_requests(prospect: Prospect) -> Iterator[Remark]:
    if dropped := prospect.candidate.dropped:
        yield Remark("flagged", f"Steps were dropped, since there is no saved request {', '.join(dropped)}.")
    requests = FlowRequests(prospect.session.workspace.collections)
    for written, step in prospect.changed:
        if not isinstance(written, HttpStep) or not written.request or step.problem:
            yield Remark("failed", f'"{step.request.name}" names no saved request.')
        elif not _is_same_route(requests.saved(written.request), step):
            yield Remark("failed", f'"{step.request.name}" goes to another endpoint than its saved request.')


def _is_same_route(saved: Step, step: Step) -> bool:
    old, new = (it.request.url.partition("?")[0].split("/") for it in (saved, step))
    if len(old) != len(new) or saved.request.method != step.request.method:
        return False
    return all(one == other or _VARYING_SEGMENT.fullmatch(one) for one, other in zip(old, new, strict=True))
