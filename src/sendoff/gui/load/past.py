"""A load test that was kept, or that is going on in another tab or process."""

from typing import Self

from PySide6.QtCore import QTimer

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.load.view import LoadView
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.load.results import LoadResult
from sendoff.model.wording import moment
from sendoff.operations.areas.load_tests import NamesLoadTest, open_load_test
from sendoff.operations.areas.past_runs import NamesRun, cancel_run

_POLL_MS = 1000


class PastLoadPage(Page):
    def __init__(self, backend: Backend, result: LoadResult) -> None:
        super().__init__()
        self._backend = backend
        self._result = result
        self._view = LoadView(backend)
        self._banner = Banner()
        self._stop, again = Button("Stop"), Button("Set up again", kind="quiet")
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MS)

        facts = " · ".join(
            filter(None, (result.shape.summary, result.environment, moment(result.started_at)))
        )
        titles = column(
            ElidedLabel(result.name, role="title"), ElidedLabel(facts, tone="muted", role="note"), spacing=2
        )
        heading = row(titles, again, self._stop, spacing=8, margins=(PADDING, 12, PADDING, 0))
        self.setLayout(column(heading, self._banner, self._view, grows=self._view))
        again.setVisible(result.subject is not None)
        self._show()

        again.clicked.connect(lambda: backend.go_to(result.ref, "load test"))
        self._stop.clicked.connect(self.cancel)
        self._poll.timeout.connect(lambda: tasks.start(self, self._read(), self._banner.report))

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "it is opened only for a run"
        named = NamesLoadTest(run_id=destination.ref.run_id or "")
        return cls(backend, await backend.run(open_load_test, named))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self._result.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._result.name, icon="gauge")

    def cancel(self) -> None:
        async def stop() -> None:
            await self._backend.run(cancel_run, NamesRun(run_id=self._result.run_id))

        if self._result.state == "running":
            tasks.start(self, stop(), self._banner.report)

    def leave(self) -> None:
        """It was not started here, so it goes on."""

    async def _read(self) -> None:
        self._result = await self._backend.run(open_load_test, NamesLoadTest(run_id=self._result.run_id))
        self._show()

    def _show(self) -> None:
        is_going = self._result.state == "running"
        self._view.show_result(self._result)
        self._stop.setVisible(is_going)
        if is_going:
            self._poll.start()
