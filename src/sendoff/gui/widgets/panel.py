"""The shape that every area's panel has: a heading with tools, a filter, and a list or why it is empty."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from sendoff.gui.widgets.controls import FilterField, Label
from sendoff.gui.widgets.layouts import STRETCH, Switch, column, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.errors import Problem


class Panel(QFrame):
    def __init__(self, title: str, tools: Sequence[QWidget], content: QWidget) -> None:
        super().__init__()
        self.filter = FilterField(f"Filter the {title.lower()}")
        self.placeholder = Placeholder()
        self._content = content
        self._switch = Switch(content, self.placeholder)

        heading = frame(row(Label(title, role="strong"), STRETCH, *tools, margins=(16, 4, 8, 0)), height=40)
        self.setProperty("role", "sidebar")
        self._top = column(heading, row(self.filter, margins=(8, 4, 8, 8)))
        self._layout = column(self._top, self._switch, grows=self._switch)
        self.setLayout(self._layout)
        self.setMinimumWidth(180)
        self.filter.returnPressed.connect(content.setFocus)

    def add_below_filter(self, controls: QLayout) -> None:
        self._top.addLayout(controls)

    def add_below_content(self, section: QWidget) -> None:
        self._layout.addWidget(section)

    def set_empty(self, is_empty: bool) -> None:
        self._switch.show_only(self.placeholder if is_empty else self._content)

    def show_problem(self, problem: Problem) -> None:
        """In place of the list, which could not be read."""
        self.placeholder.report(problem)
        self.set_empty(True)
