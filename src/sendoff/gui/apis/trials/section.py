"""What Fuzz and Access have in common: a choice of endpoints, a run that can be stopped, and its report."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from shiboken6 import isValid

from sendoff.gui.actions import Command
from sendoff.gui.apis.section import GridSection
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.events import RequestFinished, RequestStarted, RunEvent, RunStarted
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.operations.areas.apis import ListEndpoints, list_endpoints

_ALL = Alternative("", "All endpoints")
_SCOPE_WIDTH = 200


class TrialSection(GridSection):
    """A subclass gives `begin`, and a `read` that shows the latest report."""

    def __init__(self, backend: Backend, ref: Ref, name: str, columns: dict[str, int], action: str) -> None:
        super().__init__(backend, ref, name, columns)
        self.scope = Choice("Endpoints to send", [_ALL])
        self.scope.setFixedWidth(_SCOPE_WIDTH)
        self.starter = Button(action, kind="primary", tooltip=Command.SEND.tooltip)
        self._action = action
        self._job: Job[Any] | None = None
        self._done = self._planned = 0
        self.starter.clicked.connect(lambda: self.cancel() if self._job else self.send())

    def begin(self, endpoints: tuple[str, ...]) -> Job[Any]:
        raise NotImplementedError

    def send(self) -> None:
        if self._job is None:
            self.attempt(self._run())

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def hear(self, event: RunEvent) -> None:
        if isinstance(event, RunStarted):
            self._done, self._planned = 0, event.planned
        elif isinstance(event, RequestFinished):
            self._done += 1
        elif isinstance(event, RequestStarted):
            self.show_outcome(None, f"{self._done:,} of {self._planned:,} done. Sending {event.name}")

    def show_verdict(self, verdict: Verdict | None, remarks: Sequence[str | None]) -> None:
        if self._job is None:
            self.show_outcome(verdict, " ".join(filter(None, remarks)))

    async def offer_scopes(self) -> None:
        lines = (await self.backend.run(list_endpoints, ListEndpoints(spec=self.spec).unpaged())).items
        tags = dict.fromkeys(tag for line in lines for tag in line.tags)
        by_tag = (Alternative(f"tag:{tag}", f"Tagged {tag}") for tag in tags)
        self.scope.renew([_ALL, *by_tag, *(Alternative(it.endpoint, it.endpoint) for it in lines)])

    async def _run(self) -> None:
        self._job = self.begin((self.scope.key,) if self.scope.key else ())
        self.starter.setText("Stop")
        try:
            with suppress(CancelledError):
                await self._job
        finally:
            self._job = None
            if isValid(self):
                self.starter.setText(self._action)
                self.show_outcome(None, "")
        self.backend.announce_sends()
        await self.read()
