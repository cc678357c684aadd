"""The Environments area."""

from PySide6.QtWidgets import QListWidget

from sendoff.gui.actions import Actions
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.panel import Panel


class EnvironmentsPanel(Panel):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        super().__init__("Environments", [], QListWidget())
