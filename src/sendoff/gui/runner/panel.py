"""The Runs area."""

from PySide6.QtWidgets import QListWidget

from sendoff.gui.backend import Backend
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.widgets.panel import Panel


class RunsPanel(Panel):
    def __init__(self, backend: Backend, runs: LiveRuns) -> None:
        super().__init__("Runs", [], QListWidget())
