"""A changed check or a new wait, held against the responses that are stored, good and bad."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import aclosing

from sendoff.ai.stored import Stored
from sendoff.ai.verifying.badges import Remark, badge_of
from sendoff.ai.verifying.candidates import Prospect, Record
from sendoff.ai.verifying.replaying import Replayer, path_of
from sendoff.ai.verifying.scratch import VERIFIER, scratch_session
from sendoff.ai.verifying.strength import changed_checks
from sendoff.engine.checks.examiner import claim_of
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.reply import Reply
from sendoff.model.documents import Check, Request
from sendoff.model.errors import SendoffError
from sendoff.model.flows.steps import FlowStep
from sendoff.model.proposals import Badge
from sendoff.model.tree import Step
from sendoff.model.wording import counted

_IF_MEANT = "Apply it only if the API was meant to change."
_ONLY_A_RUN = Remark("unverified", "It changes what is sent, so only a run can tell. Try it.")


async def replay(prospect: Prospect, replayer: Replayer) -> Badge:
    record, remarks = prospect.candidate.record, [] if prospect.changed else [_ONLY_A_RUN]
    for written, step in prospect.changed:
        gone, come = changed_checks(prospect, step.request)
        keys = prospect.keys_changed_in(written)
        for check in come:
            remarks += _of_check(check, gone, record, replayer)
        if gone:
            remarks += _of_bad_responses(gone, step.request, record, replayer)
        if isinstance(written, FlowStep) and written.until and "until" in keys:
            remarks += await _of_wait(written.until.condition, record, replayer)
        if "extract" in keys:
            remarks += _of_extracts(prospect.old.extract if prospect.old else {}, written.extract, record)
        if keys - {"assertions", "until", "extract"}:
            remarks.append(_ONLY_A_RUN)

    stored = f"{counted(len(record.wanted) + len(record.good), 'stored response')}"
    bad = f", and the test still fails on {counted(len(record.bad), 'stored error')}" if record.bad else ""
    is_fix = any(changed_checks(prospect, step.request)[0] for _, step in prospect.changed)
    return badge_of("replay", remarks, f"It is as it should be on {stored}{bad if is_fix else ''}.")


def _of_check(check: Check, gone: list[Check], record: Record, replayer: Replayer) -> Iterator[Remark]:
    claim = claim_of(check)
    # A response on which the old check held failed for another reason, which is not this check's to mend.
    wanted = [it for it in record.wanted if not gone or not replayer.result(gone[0], it).passed]
    if not wanted:
        reason = "The check that it replaces did not fail." if record.wanted else "No response is stored."
        yield Remark("failed" if record.wanted else "unverified", reason)
    for result in (replayer.result(check, response) for response in wanted):
        if result.status == "failed":
            yield Remark("failed", f'"{claim}" fails on the response that it is for. Got: {result.actual}.')
        elif not result.passed:
            yield Remark("unverified", f'"{claim}" rests on a value that is masked, or was not kept.')

    failing = sum(replayer.result(check, response).status == "failed" for response in record.good)
    if failing:
        told = f'"{claim}" fails on {failing} of {counted(len(record.good), "response")} that passed.'
        if record.has_moved_on:
            yield Remark("flagged", f"{told} {_IF_MEANT}")
        else:
            yield Remark("failed" if gone else "flagged", told)
    elif gone and not record.good:
        yield Remark("unverified", "No passing response is stored to hold it against.")
    if gone and record.has_moved_on and _looks_elsewhere(gone[0], check, record.good):
        yield Remark("flagged", f"{path_of(check)} was there before too, so it is no new name for the field.")


def _looks_elsewhere(old: Check, new: Check, good: Sequence[Stored]) -> bool:
    return path_of(old) != path_of(new) and any(it.values_at(path_of(new)) for it in good)


def _of_bad_responses(
    gone: list[Check], sent: Request, record: Record, replayer: Replayer
) -> Iterator[Remark]:
    def fail(checks: Sequence[Check], response: Stored) -> bool:
        return any(it.enabled and replayer.result(it, response).status == "failed" for it in checks)

    for response in record.bad:
        if fail(gone, response) and not fail(sent.assertions, response):
            yield Remark("failed", f"A stored response with the status {response.status} would now pass.")


def _of_extracts(old: Mapping[str, str], new: Mapping[str, str], record: Record) -> Iterator[Remark]:
    for name, source in sorted(new.items() - old.items()):
        if not (record.wanted and source.startswith("$")):
            yield Remark("unverified", f"Only a run can tell whether {name} is extracted.")
        elif not all(response.values_at(source) for response in record.wanted):
            yield Remark("failed", f"Nothing in the failing response matches {source}.")
        elif not all(response.values_at(source) for response in record.good):
            yield Remark("flagged", f"Nothing matches {source} in a response that passed. {_IF_MEANT}")
        elif name in old:
            yield Remark("flagged", f"{source} was there before too, so it may be another value than {name}.")


async def _of_wait(condition: str, record: Record, replayer: Replayer) -> list[Remark]:
    """It has to go on waiting at each failing response, and to end at each passing one."""
    if not (record.wanted and record.good):
        return [Remark("unverified", "It takes a failing and a passing response to judge a wait.")]
    try:
        on_failing, on_passing = [
            await _holds(condition, it, replayer) for it in (record.wanted, record.good)
        ]
    except SendoffError as error:
        return [Remark("failed", f"The condition cannot be judged on a stored response. {error}")]

    if not all(on_passing):
        return [Remark("failed", "The wait would not end at a response that passed.")]
    if any(on_failing):
        told = f"The wait would end at {sum(on_failing)} of {counted(len(on_failing), 'failing response')}."
        return [Remark("failed" if all(on_failing) else "flagged", told)]
    return []


async def _holds(condition: str, responses: Sequence[Stored], replayer: Replayer) -> list[bool]:
    outcomes = []
    async with (
        scratch_session(replayer.session.limits) as session,
        aclosing(Pipeline(session, VERIFIER, SendOptions(variables=replayer.variables))) as pipeline,
    ):
        for it in responses:
            reply = Reply.of_text(it.body, it.status, it.headers, it.elapsed_ms)
            holds, _ = await pipeline.holds(condition, Step(Request(url="")), Turn(it.variables), reply)
            outcomes.append(holds)
    return outcomes
