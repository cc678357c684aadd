"""Group a run's failures by cause, and have a model explain and mend them."""

from pydantic import Field

from sendoff.ai.diagnosis.failures import Failure, failed_run, failures_of
from sendoff.ai.diagnosis.grouping import Group, grouped
from sendoff.ai.disclosure import Disclosure
from sendoff.ai.fixes import FIXES, Fix, Patient, candidates_for, described_test
from sendoff.ai.prompts import CHECKS, Section
from sendoff.ai.renamed_fields import following
from sendoff.ai.replies import PoorAnswerError, Prose, Reply, Statement, Sureness
from sendoff.ai.stored import responses_of
from sendoff.ai.subjects import insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.ai.verifying.candidates import Record
from sendoff.model.assist import Finding, TaskInfo
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.wording import counted
from sendoff.reports.report import messages_of

_MOST_GROUPS = 6
_MOST_PATIENTS = 20


class _Cause(Reply):
    groups: list[int] = Field(min_length=1)
    cause: Statement
    evidence: Prose = ""
    confidence: Sureness = "low"
    fix: Fix | None = None
    bug_report: Prose = ""


class _Reply(Reply):
    causes: list[_Cause] = Field(min_length=1)


class TriageRun(Task[_Reply]):
    info = TaskInfo(
        id="triage_run",
        title="Triage a failed run",
        does="Groups a run's failures by their cause. A model then explains each, and suggests a fix.",
        item="A run. By default the newest that has a failure.",
        tier="large",
        output="Groups with likely causes, and the fix for a renamed field. A model adds findings and fixes.",
        context=f"For up to {_MOST_GROUPS} groups, one test, its response, and what changed since it passed.",
        needs_model=False,
        proposes=True,
        verifiers=["lint", "variables", "safety", "strength", "replay"],
    )
    reply = _Reply
    instructions = (
        "A test run failed, and its failures are grouped. Find the causes; one may explain several groups. "
        "If the test is out of date, give a fix for the test of the first group that you name. If the API "
        "is at fault, give a bugReport and no fix.",
        FIXES,
        CHECKS,
        'Answer like this: {"causes":[{"groups":[1],"cause":TEXT,"evidence":TEXT,"confidence":"high" or '
        '"medium" or "low","fix":FIX,"bugReport":TEXT or null}]}',
    )

    def study(self) -> Groundwork:
        ref = insist_on_kind(self.wish.item or Ref(kind="run", run_id="last"), "a run", "run")
        run = failed_run(self.workspace, ref.run_id or "last")
        self._groups = grouped(failures_of(self.session, run))
        total, most = (
            self.workspace.runs.count(run.run_id, BAD_OUTCOMES),
            self.session.limits.triaged_failures,
        )
        notes = {
            "No request or step of this run failed.": not total,
            f"Only the first {most:,} of {total:,} failures are grouped (triagedFailures).": total > most,
            "The run has not ended, so there may be more failures.": run.state == "running",
        }
        return Groundwork(
            f"{counted(sum(it.size for it in self._groups), 'failure')} in {run.name}",
            run.ref,
            self.environment_called(run.environment),
            groups=[group.described(number) for number, group in enumerate(self._groups, 1)],
            notes=[note for note, applies in notes.items() if applies],
            leaves_a_question=bool(total),
        )

    def sections(self, disclosure: Disclosure) -> list[Section]:
        if len(self._groups) > _MOST_GROUPS:
            self.groundwork.notes.append(f"The model is shown the {_MOST_GROUPS} largest groups.")
        shown = enumerate(self._groups[:_MOST_GROUPS], 1)
        return [Section(f"Group {number}", _described(group, disclosure)) for number, group in shown]

    def harvest(self, reply: _Reply) -> Harvest:
        harvest, findings = Harvest(), []
        for cause in reply.causes[: 2 * _MOST_GROUPS]:
            numbers = [it for it in cause.groups if 1 <= it <= min(len(self._groups), _MOST_GROUPS)]
            if not numbers:
                harvest.notes.append(f"A cause was dropped, since there is no group {cause.groups[0]}.")
                continue
            told = cause.model_dump(include={"cause", "evidence", "confidence"})
            findings.append(Finding(**told, groups=numbers, bug_report=cause.bug_report or None))
            if cause.fix and (failures := _first_of_each_test([self._groups[it - 1] for it in numbers])):
                patients = list(map(self._patient, failures))
                with harvest.noting_a_bad_fix():
                    environment = self.groundwork.environment
                    harvest.candidates += candidates_for(cause.fix, patients, self.workspace, environment)
        if not findings:
            raise PoorAnswerError("It is about none of this run's groups.")
        harvest.findings = findings
        return harvest

    def drafts(self) -> Harvest:
        return Harvest(
            candidates=[
                candidate
                for group in self._groups[:_MOST_GROUPS]
                if group.symptom.kind == "missing field"
                for failure in _first_of_each_test([group])
                for candidate in following(group.symptom.about, failure, self._patient(failure))
            ]
        )

    def _patient(self, failure: Failure) -> Patient:
        assert failure.subject
        earlier = responses_of(self.session, failure.subject, failure.result.iteration)
        status = failure.result.status
        record = Record(
            wanted=[failure.response] if failure.response else [],
            good=[failure.last_passing] if failure.last_passing else [],
            bad=[it for it in earlier if it.is_error and it.status != status],
            has_moved_on=True,
        )
        return Patient(failure.subject, record)


def _first_of_each_test(groups: list[Group]) -> list[Failure]:
    """Of those that are still in the workspace. The one that a model is shown comes first."""
    first: dict[Ref, Failure] = {}
    for failure in (groups[0].example, *(it for group in groups for it in group.failures)):
        if failure.subject and len(first) < _MOST_PATIENTS:
            first.setdefault(failure.subject.ref, failure)
    return list(first.values())


def _described(group: Group, disclosure: Disclosure) -> str:
    failure = group.example
    result, subject = failure.result, failure.subject
    lines = [f"{counted(group.size, 'failure')} of the kind: {group.symptom.kind}. One of them:"]
    if subject:
        lines.append(described_test(subject, (it.check for it in failure.objections), disclosure))
    else:
        lines.append(disclosure.endpoint(result.method, result.url))
    if result.error:
        lines.append(f"error: {result.error.code}")
    lines += (disclosure.value(message) for message in messages_of(result)[:3])
    if group.changes and disclosure.has_shapes:
        lines += ("since it last passed:", *map(disclosure.change, group.changes))
    if failure.last_passing:
        lines.append(f"status when it last passed: {failure.last_passing.status}")
    if failure.response:
        lines.append(f"response {disclosure.response(failure.response, 800)}")
    return "\n".join(filter(None, lines))
