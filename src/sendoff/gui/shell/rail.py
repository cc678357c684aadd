"""The narrow strip of icons that picks the sidebar's area."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from sendoff.gui.actions import Command
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.layouts import STRETCH, Switch, column
from sendoff.gui.widgets.panel import Panel


class Area(NamedTuple):
    command: Command
    icon: str
    panel: Panel


class Rail(QFrame):
    def __init__(self, areas: Sequence[Area]) -> None:
        super().__init__()
        self.panels = Switch(*(area.panel for area in areas))
        self._buttons = {area: self._button(area) for area in areas}
        self.setProperty("role", "rail")
        self.setLayout(column(*self._buttons.values(), STRETCH, spacing=4, margins=6))
        self._buttons[areas[0]].setChecked(True)

    def open(self, area: Area) -> None:
        for each, button in self._buttons.items():
            button.setChecked(each == area)
        self.panels.show_only(area.panel)
        area.panel.filter.setFocus()

    def _button(self, area: Area) -> IconButton:
        button = IconButton(area.icon, area.command.title, size=36, icon_size=20)
        button.setToolTip(area.command.tooltip)
        button.setCheckable(True)
        button.clicked.connect(lambda: self.open(area))
        return button
