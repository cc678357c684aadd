"""A run of test files from the list of past runs, whoever made it."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.runner.past import PageOfRun
from sendoff.gui.test_runs.launches import Launches
from sendoff.gui.test_runs.matrix import MatrixView
from sendoff.gui.test_runs.view import RunView
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.tabs import Sections
from sendoff.model.flows.matrix import GROUP_PREFIX
from sendoff.model.runs import Run
from sendoff.model.setups import RunOrigin

_OWN, _COMPARISON = "This environment", "Comparison"


class PastTestsPage(PageOfRun):
    def __init__(self, backend: Backend, run: Run, origin: RunOrigin) -> None:
        super().__init__(run)
        self._launches = Launches.of(backend)
        self._setup = origin.tests

        view: QWidget = RunView(backend, run.run_id)
        if origin.group.startswith(GROUP_PREFIX):
            own = view
            parts = {_OWN: lambda: own, _COMPARISON: lambda: MatrixView(backend, run.run_id)}
            view = Sections("Parts of the comparison", parts, _OWN)
        again = Button("Run again", kind="primary", tooltip=Command.SEND.tooltip)
        again.clicked.connect(self.send)
        self.lay_out(view, origin.caller, "", again)

    def send(self) -> None:
        if self._setup:
            self._launches.repeat(self.run.run_id, self._setup, only_failures=False)

    def cancel(self) -> None:
        if launched := self._launches.find(self.run.run_id):
            launched.stop()
