"""What fuzzing and the access matrix share: each is a run over chosen endpoints, and leaves a report."""

import asyncio
import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import ClassVar, Generic, Self, TypeVar

from sendoff.contracts.apis import Api
from sendoff.contracts.overrides import parameters_of
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.running import Listener, Running, wait_for_run
from sendoff.engine.sent import Sent
from sendoff.formats.openapi.values import Given
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.documents import Check
from sendoff.model.errors import ExitCode, NetworkError, SendoffError, StorageError, UsageError, suggest
from sendoff.model.events import RequestFinished
from sendoff.model.exact_json import Json
from sendoff.model.results import Verdict
from sendoff.model.runs import RequestResult, Run, RunState
from sendoff.model.setups import RunOrigin
from sendoff.model.tree import Step
from sendoff.openapi.model import Endpoint

TAG = "tag:"
UNCOMPARED = Check(type="openapi", enabled=False)
"""Without it, each response that departs from the document would be a warning."""


class Report(Model):
    """The latest of each API is kept, on this machine."""

    shelf: ClassVar[str]

    verdict: Verdict = Verdict.UNVERIFIABLE
    reason: str | None = None
    api: str
    run_id: str = ""
    state: RunState = "finished"
    environment: str | None = None
    started_at: str = ""
    warnings: list[str] = []

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code

    @classmethod
    def latest(cls, api: Api) -> Self | None:
        workspace = api.session.workspace
        stored = workspace.shelf(cls.shelf).read(api.name).get("report")
        report = cls.model_validate_json(stored) if stored else None
        if report and report.state == "running":  # its process may have died since
            run = workspace.runs.get(report.run_id)
            return report.replace(state=run.state, verdict=run.verdict, reason=run.reason)
        return report


R = TypeVar("R", bound=Report)


class Trial(Running, Generic[R]):
    iterations = 1
    requires_checks = False

    def __init__(self, api: Api, caller: Caller, options: SendOptions, name: str) -> None:
        super().__init__(api.session, caller, options, RunOrigin(caller=caller.name, is_trial=True))
        self.name = name
        self._api = api
        self._caller = caller
        self._pipeline = Pipeline(
            api.session, caller, replace(options, run_id=self.run_id, keeps_values=False)
        )
        self.lanes = [self._pipeline]
        self._follows_a_crash = False
        self._obstacle: SendoffError | None = None

    @property
    @abstractmethod
    def _has_answers(self) -> bool: ...

    @abstractmethod
    def _findings(self) -> R:
        """What is known so far, with the verdict that it would have if this were the end."""

    async def report_to(self, listener: Listener) -> R:
        """For a caller that will not wait to the end, it is the report so far."""
        await wait_for_run(self, self._caller, listener)
        if self._obstacle:
            raise self._obstacle
        return self._report()

    def summary(self) -> Run:
        run = super().summary()
        if self._state != "finished":
            return run
        found = self._findings()
        return run.replace(verdict=found.verdict, reason=found.reason, warnings=list(self._warnings))

    def _report(self) -> R:
        shared = {"verdict", "reason", "run_id", "state", "environment", "started_at", "warnings"}
        return self._findings().replace(**{name: value for name, value in self.summary() if name in shared})

    async def _send_by(self, pipeline: Pipeline, step: Step) -> Sent:
        """Many servers drop the connection just after a 500, when the next request is already on it."""
        await asyncio.sleep(0)  # requests that fail before they are sent would never let a cancel in
        sent = await pipeline.send(step)
        if self._follows_a_crash and isinstance(sent.error, NetworkError):
            sent = await pipeline.send(step)
        self._follows_a_crash = sent.view is not None and sent.view.status >= 500
        self.warn(sent.exchange.warnings)
        return sent

    def _stop_for(self, obstacle: SendoffError) -> None:
        """What stands in the way of this request stands in the way of all."""
        self._obstacle, self._has_bailed = obstacle, True
        self._why_interrupted = self._session.redactor.text(obstacle.problem.message)

    def _announce(self, result: RequestResult, listener: Listener) -> None:
        self._count(result)
        listener(RequestFinished(result, None))
        self._save_in_time()

    def _kept(self) -> dict[str, str | None]:
        return {"report": json.dumps(self._session.redactor.data(self._report().model_dump(mode="json")))}

    def _save(self) -> None:
        super()._save()
        if not self._has_answers:  # the report before it is worth more
            return
        try:
            self._session.workspace.shelf(self._findings().shelf).write(self._kept(), self._api.name)
        except StorageError as error:
            self.warn([f"The report was not saved. {error} {error.problem.hint}"])


def is_pattern(name: str) -> bool:
    return name.startswith(TAG) or "*" in name


def endpoints_called(api: Api, name: str) -> list[Endpoint]:
    """One by its name, all of `tag:Orders`, or all that fit such as `* /admin/*`."""
    if not is_pattern(name):
        return [api.endpoint(name)]

    endpoints = api.definition.endpoints
    if name.startswith(TAG):
        tag = name.removeprefix(TAG).strip().casefold()
        found = [it for it in endpoints if tag in map(str.casefold, it.tags)]
    else:
        pattern = (f"* {name}" if name.startswith("/") else name).casefold()
        found = [it for it in endpoints if fnmatchcase(it.key.casefold(), pattern)]
    if not found:
        tags = dict.fromkeys(TAG + tag for it in endpoints for tag in it.tags)
        hint = suggest(name, [*tags, *(it.key for it in endpoints)])
        raise UsageError("no_endpoint", f'No endpoint of {api.name} fits "{name}".', hint)
    return found


def chosen_endpoints(api: Api, names: Sequence[str], excluded: Sequence[str]) -> list[Endpoint]:
    """In the document's order. With no names, all."""
    wanted, unwanted = (
        {it.key for name in given for it in endpoints_called(api, name)} for given in (names, excluded)
    )
    return [
        it for it in api.definition.endpoints if (it.key in wanted or not names) and it.key not in unwanted
    ]


def values_for(endpoint: Endpoint, values: dict[str, Json]) -> Given:
    """Those that it has a parameter for. `query.id` wins over `id`."""
    return Given(
        {
            (it.place, it.name): values[name]
            for it in parameters_of(endpoint)
            for name in (it.name, f"{it.place}.{it.name}")
            if name in values
        }
    )


def refuse_unknown_parameters(api: Api, values: dict[str, Json]) -> None:
    parameters = [it for endpoint in api.definition.endpoints for it in parameters_of(endpoint)]
    known = dict.fromkeys(name for it in parameters for name in (it.name, f"{it.place}.{it.name}"))
    for name in sorted(values.keys() - known):
        hint = suggest(name, dict.fromkeys(it.name for it in parameters))
        raise UsageError("invalid_arguments", f'No endpoint of {api.name} has a parameter "{name}".', hint)
