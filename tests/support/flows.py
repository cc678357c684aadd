"""A workspace of test files whose `baseUrl` is a loopback server."""

import asyncio
from collections.abc import Callable
from typing import Any

from sendoff.flows.report import FlowReport
from sendoff.model.caller import Caller
from sendoff.model.events import RunEvent, StepStarted
from sendoff.operations.areas.flow_running import RunTests, run_tests
from sendoff.operations.dispatcher import ignore
from tests.support.api import Api, Reply
from tests.support.project import PERSON, Project


class Flows:
    def __init__(self, project: Project, api: Api) -> None:
        self.project = project
        self.api = api
        project.write({"environments/local.yaml": f"name: Local\nvariables: {{ baseUrl: '{api.url}' }}\n"})

    def write(self, **files: str | dict[str, Any]) -> None:
        """Each name gets `tests/` in front and `.yaml` behind."""
        self.project.write({f"tests/{name}.yaml": content for name, content in files.items()})

    def answer(self, path: str, *bodies: object, status: int = 200) -> None:
        """With each body in turn, and the last one from then on."""
        left = list(bodies)
        self.api.on(path, lambda _: Reply(left.pop(0) if len(left) > 1 else left[0], status))

    async def run(
        self,
        flow: str | dict[str, Any] | None = None,
        /,
        caller: Caller = PERSON,
        listener: Callable[[RunEvent], None] = ignore,
        **choices: Any,
    ) -> FlowReport:
        """A `flow` is written as `flow.yaml`, and is the only file that runs."""
        if flow is not None:
            self.write(flow=flow)
            choices = {"paths": ["flow.yaml"]} | choices
        arguments = RunTests.model_validate({"environment": "Local"} | choices)
        return await self.project.dispatcher.run(run_tests, arguments, caller, listener)

    def cancelling_at(self, *keys: str) -> Callable[[RunEvent], None]:
        """A listener that cancels the run as each of these steps starts."""

        def listen(event: RunEvent) -> None:
            if isinstance(event, StepStarted) and event.key in keys:
                for task in self.project.dispatcher.session.runs.values():
                    asyncio.get_running_loop().call_soon(task.cancel)

        return listen

    @property
    def paths(self) -> list[str]:
        """What the server was asked for, in order."""
        return [seen.target for seen in self.api.received]


def outcomes(report: FlowReport) -> dict[str, str]:
    """By step. For one that was skipped, the cause."""
    steps = ((result, result.step) for result in report.results if result.step and not result.step.within)
    return {step.key: step.skipped_for or result.outcome.value for result, step in steps}
