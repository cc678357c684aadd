"""A fix has to leave a test able to fail. Skipping it, or dropping or hollowing out its checks, is no fix."""

from collections.abc import Iterator

from sendoff.ai.stored import Stored
from sendoff.ai.verifying.badges import Remark, badge_of
from sendoff.ai.verifying.candidates import Prospect, Written
from sendoff.ai.verifying.replaying import Fault, Replayer, path_of
from sendoff.engine.checks.examiner import claim_of
from sendoff.model.documents import Check, Request
from sendoff.model.flows.steps import FlowStep
from sendoff.model.proposals import Badge

_OF_STATUS = ("status", "no-error")
_OF_A_VALUE = ("equals", "not-equals", "contains", "regex", "type", "length", "greater-than", "less-than")
_SUCCESSES, _REFUSALS, _SERVER_ERRORS = range(200, 400), range(400, 500), range(500, 600)
_WITH_BOUNDS = ("latency", "length", "greater-than", "less-than")
_MUST_NOTICE: dict[str, set[Fault]] = {
    **{kind: {"a missing value", "another type"} for kind in _OF_A_VALUE},
    **{kind: {"a missing value"} for kind in ("exists", "header", "cookie", "json-schema", "snapshot")},
    "latency": {"a very slow answer"},
}
"""By its type, what a check's successor still has to fail on."""


def weigh(prospect: Prospect, replayer: Replayer) -> Badge:
    remarks = (
        remark
        for written, step in prospect.changed
        for remark in (
            *_of_keys(prospect, written, step.request),
            *_of_checks(prospect, step.request, replayer),
        )
    )
    return badge_of("strength", remarks, "It skips nothing, and no check is dropped or hollow.")


def changed_checks(prospect: Prospect, sent: Request) -> tuple[list[Check], list[Check]]:
    """Those that would go, and those that would come."""
    before = prospect.candidate.subject.checks if prospect.candidate.subject else []
    after = [check for check in sent.assertions if check.enabled]
    return [it for it in before if it not in after], [it for it in after if it not in before]


def _of_keys(prospect: Prospect, written: Written, sent: Request) -> Iterator[Remark]:
    keys = prospect.keys_changed_in(written)
    if keys & {"skip", "if"}:
        yield Remark("failed", "Skipping a test is no fix.")
    if (subject := prospect.candidate.subject) and subject.step.request.test_script != sent.test_script:
        yield Remark("failed", "The tests in its saved request's script would no longer run.")
    if "retries" in keys:
        yield Remark("flagged", "A retry hides a failure and does not mend it. It is a last resort.")
    if isinstance(written, FlowStep) and "until" in keys:
        if sent.effect != "reads":
            yield Remark("flagged", "Waiting sends it again and again, and it changes data.")
        if any(response.status in _SERVER_ERRORS for response in prospect.candidate.record.wanted):
            yield Remark("flagged", "Waiting out a server error is a retry, which hides the failure.")
    if prospect.old and keys & {"url", "method", "request"}:
        yield Remark("flagged", "It changes where the test goes, so see that it still tests the same thing.")
    if not prospect.old and prospect.file and not (sent.assertions or sent.test_script):
        yield Remark("flagged", f'"{sent.name}" checks nothing.')


def _of_checks(prospect: Prospect, sent: Request, replayer: Replayer) -> Iterator[Remark]:
    gone, come = changed_checks(prospect, sent)
    record = prospect.candidate.record
    if len(gone) > len(come):
        yield Remark("failed", f'Dropping a check is no fix, and "{claim_of(gone[-1])}" would go.')
        return
    for position, new in enumerate(come if prospect.old else ()):
        response = next(
            (it for it in (*record.wanted, *record.good) if replayer.result(new, it).passed), None
        )
        if response is None:
            yield Remark("unverified", f'No stored response shows what "{claim_of(new)}" would notice.')
        elif position < len(gone):
            yield from _of_successor(gone[position], new, response, replayer)
        elif not (new.type.startswith(("not-", "graphql", "grpc")) or replayer.noticed(new, response)):
            yield Remark("failed", f'"{claim_of(new)}" also passes on spoiled responses, so it is hollow.')


def _of_successor(old: Check, new: Check, response: Stored, replayer: Replayer) -> Iterator[Remark]:
    was, now = claim_of(old), claim_of(new)
    if old.type in _OF_STATUS:
        if lost := _errors_let_through(old, new, replayer):
            yield Remark("failed", f'"{now}" would let status {lost} pass, which hides the failure.')
        return

    old_path, new_path = path_of(old), path_of(new)
    missed = _MUST_NOTICE.get(old.type, set()) - replayer.noticed(new, response)
    if missed:
        yield Remark("failed", f'"{now}" is hollow: it would not notice {" or ".join(sorted(missed))}.')
    elif old.type not in _MUST_NOTICE and (old.type, old_path) != (new.type, new_path):
        yield Remark("failed", f'"{now}" does not check what "{was}" did.')
    elif old_path != new_path and old_path.startswith("$") and _is_abandoned(old_path, new_path, response):
        yield Remark("failed", f"It would stop looking at {old_path}, which is still there.")
    elif old.type != new.type or old.type in (*_WITH_BOUNDS, "regex", "json-schema"):
        yield Remark("flagged", f'"{now}" may notice less than "{was}" did.')
    elif old_path != new_path and old.options.get("expected") != new.options.get("expected"):
        yield Remark("flagged", f'"{now}" has both another place and another value than "{was}".')


def _is_abandoned(old_path: str, new_path: str, response: Stored) -> bool:
    """Looking at every item of a list, in place of one by its position, still covers that one."""
    covers_it = "[*]" in new_path or "[?" in new_path
    return bool(response.values_at(old_path)) and not (
        covers_it and old_path.rpartition("]")[2] == new_path.rpartition("]")[2]
    )


def _errors_let_through(old: Check, new: Check, replayer: Replayer) -> int | None:
    """The first that would pass. A test that expected one refusal may come to expect another."""

    def passes(check: Check, status: int) -> bool:
        return replayer.result(check, Stored(status, [], "")).passed

    if new.type not in _OF_STATUS:
        return _SERVER_ERRORS[0]
    expects_refusal = any(passes(old, status) for status in _REFUSALS)
    watched = [*_SERVER_ERRORS, *(_SUCCESSES if expects_refusal else _REFUSALS)]
    return next((status for status in watched if passes(new, status) and not passes(old, status)), None)
