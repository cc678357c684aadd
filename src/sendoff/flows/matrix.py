"""Run the same tests in several environments at once, and compare how they went."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sendoff.engine.current_values import text_in
from sendoff.engine.running import Listener, wait_for_run
from sendoff.engine.session import Session
from sendoff.flows.seeds import kept_of, output_key
from sendoff.flows.starting import Launch, prepare
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment, new_id
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.events import RunEvent, RunStarted
from sendoff.model.flows.matrix import (
    GROUP_PREFIX,
    Matrix,
    MatrixRun,
    MatrixStep,
    MatrixValue,
    StepCell,
    ValueCell,
)
from sendoff.model.flows.passes import BAD_STATUSES, worst_of
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Verdict
from sendoff.model.runs import RequestResult, Run, StepValue
from sendoff.model.wording import counted
from sendoff.reports.report import Titles
from sendoff.safety.redaction import MASK

_MOST_FILES_WITH_VALUES = 200

_ValueKey = tuple[str, bool, str]
"""The file, whether it is output, and the name."""


async def run_matrix(
    session: Session, caller: Caller, launch: Launch, names: Sequence[str], listener: Listener
) -> Matrix:
    """Production is settled for all before anything is sent. If the caller will not wait, they go on."""
    found = (session.workspace.environment(name) for name in names)
    ids = list(dict.fromkeys(environment.id if environment else "" for environment in found))
    if len(ids) < 2:
        hint = 'Name two or more different ones. "" stands for none.'
        raise UsageError("invalid_arguments", "One environment is nothing to compare.", hint)

    group = GROUP_PREFIX + new_id()
    launches = (replace(launch, setup=launch.setup.replace(environment=it), group=group) for it in ids)
    runners = [await prepare(session, caller, each) for each in launches]
    for runner in runners:
        await runner.admit()

    planned = sum(runner.planned for runner in runners)

    def relay(event: RunEvent) -> None:
        listener(replace(event, planned=planned) if isinstance(event, RunStarted) else event)

    async with asyncio.TaskGroup() as runs:
        for runner in runners:
            runs.create_task(wait_for_run(runner, caller, relay))
    return read_matrix(session, caller, group)


def read_matrix(session: Session, caller: Caller, group: str) -> Matrix:
    runs = session.workspace.runs.of_group(group)
    if not runs:
        hint = "Use the id that flow_env_matrix returned."
        raise UsageError("not_found", f'There is no comparison "{group}".', hint)

    is_running = any(run.state == "running" for run in runs)
    steps = _steps(session, runs, is_running)
    differing = [step.name for step in steps if step.differs]
    verdict, reason = _judge(runs, differing, is_running)
    return Matrix(
        id=group,
        name=runs[0].name,
        is_running=is_running,
        verdict=verdict,
        reason=reason,
        environments=[_account(session, run) for run in runs],
        differing_steps=differing,
        steps=steps,
        values=list(_values(session, caller, runs)),
        warnings=list(dict.fromkeys(warning for run in runs for warning in run.warnings)),
        hint="It is still going. Call flow_scale_result with this id." if is_running else None,
    )


def _judge(runs: Sequence[Run], differing: list[str], is_running: bool) -> tuple[Verdict, str | None]:
    """Values such as ids differ between any two servers, so they are only listed."""
    if is_running:
        return Verdict.UNVERIFIABLE, "It is still running."
    for verdict in (Verdict.FINDINGS, Verdict.ERROR):
        if bad := [run for run in runs if run.verdict is verdict]:
            where = ", ".join(run.environment or "no environment" for run in bad)
            return verdict, f"It failed in {where}. {bad[0].reason or ''}".strip()
    if differing:
        return Verdict.FINDINGS, f"{counted(len(differing), 'step')} did not end the same everywhere."
    doubtful = next((run for run in runs if run.verdict is Verdict.UNVERIFIABLE), None)
    return (doubtful.verdict, doubtful.reason) if doubtful else (Verdict.CLEAN, None)


def _account(session: Session, run: Run) -> MatrixRun:
    failed = next(iter(session.workspace.flow_runs.passes(run.run_id, BAD_STATUSES, limit=1)), None)
    step, error = (failed.failed_step, failed.error) if failed else (None, None)
    return MatrixRun(**dict(run), failed_step=step, error=error)


@dataclass
class _Tally:
    """One step in one environment, over its rows and repetitions."""

    outcomes: set[str] = field(default_factory=set)
    status: int | None = None
    count: int = 0
    total_ms: float = 0

    def add(self, result: RequestResult) -> None:
        if self.outcomes.isdisjoint(BAD_OUTCOMES):  # the status that is kept is that of the first failure
            self.status = result.status or self.status
        self.outcomes.add(result.outcome)
        self.count += 1
        self.total_ms += result.duration_ms

    def cell(self, run: Run) -> StepCell:
        if not self.count:
            return StepCell(environment=run.environment or "", outcome=None)
        return StepCell(
            environment=run.environment or "",
            outcome=worst_of(self.outcomes),
            status=self.status,
            duration_ms=round(self.total_ms / self.count, 1),
        )


def _steps(session: Session, runs: Sequence[Run], is_running: bool) -> list[MatrixStep]:
    titles, refs = Titles(), dict[str, Ref]()
    tallies = defaultdict[str, list[_Tally]](lambda: [_Tally() for _ in runs])
    for place, run in enumerate(runs):
        for result in session.workspace.runs.all_results(run.run_id):
            if result.step and result.ref and not result.step.within:
                tallies[title := titles.of(result)][place].add(result)
                refs[title] = result.ref

    steps = []
    for title, row in tallies.items():
        cells = [tally.cell(run) for tally, run in zip(row, runs, strict=True)]
        endings = {(cell.outcome, cell.status) for cell in cells if cell.outcome or not is_running}
        steps.append(MatrixStep(name=title, differs=len(endings) > 1, cells=cells, ref=refs[title]))
    return steps


@dataclass(frozen=True)
class _Held:
    shown: str
    real: str | None
    """None if it is masked, and was not kept."""


def _values(session: Session, caller: Caller, runs: Sequence[Run]) -> Iterator[MatrixValue]:
    columns = [dict(_values_of(session, caller, run)) for run in runs]
    for key in dict.fromkeys(key for column in columns for key in column):
        held = [column.get(key) for column in columns]
        known = {it and it.real for it in held if it is None or it.real is not None}
        is_unsure = any(it and it.real is None for it in held)
        cells = [
            ValueCell(environment=run.environment or "", value=it.shown if it else None)
            for run, it in zip(runs, held, strict=True)
        ]
        differs = True if len(known) > 1 or None in known else None if is_unsure else False
        yield MatrixValue(name=key[2], path=key[0], is_output=key[1], differs=differs, cells=cells)


def _values_of(session: Session, caller: Caller, run: Run) -> Iterator[tuple[_ValueKey, _Held]]:
    """Of the files without data. An agent is not shown a value that is one of the environment's own."""
    environment = _environment_of(session, run)
    withheld = set(values_of(environment.variables).values()) if environment and caller.is_agent else set()

    def held(value: StepValue, hidden: str | None) -> _Held:
        return _Held(
            MASK if value.value in withheld else value.value, value.value if value.is_whole else hidden
        )

    for ended in session.workspace.flow_runs.passes(run.run_id, limit=_MOST_FILES_WITH_VALUES):
        if ended.row:
            continue
        kept, _ = kept_of(session, run.run_id, ended.path, environment)
        texts = {key: text_in(value) for key, value in kept.items()}
        for value in ended.variables:
            yield (ended.path, False, value.name), held(value, texts.get(value.name))
        for value in ended.output:
            yield (ended.path, True, value.name), held(value, texts.get(output_key(value.name)))


def _environment_of(session: Session, run: Run) -> Environment | None:
    setup = session.workspace.runs.origin(run).tests
    with suppress(SendoffError):  # it may have been deleted since
        return session.workspace.environment((setup and setup.environment) or "")
    return None
