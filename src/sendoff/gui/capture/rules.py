"""The rules of the proxy, with their hits."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.capture.rule_form import fill_in
from sendoff.gui.environments.grid import Cell, Grid, GridRow
from sendoff.gui.widgets.controls import Button, MenuButton
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.capture_rules import PRESETS, ShownRule
from sendoff.model.errors import Problem
from sendoff.operations.areas.capture_rules import ManagesRules, debugger_rules, open_capture_rules
from sendoff.operations.arguments import Arguments

_COLUMNS = {"State": 76, "Rule": 0, "For": 0, "By": 76, "Hits": 76}
_PAUSE_MS = 1000
_ABOUT = "A rule filters, highlights, modifies, answers or redirects traffic. Add one, or pick a preset."


class RulesView(QWidget):
    changed = Signal(int)
    """Carries how many are on."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._rules: dict[str, ShownRule] = {}
        self._grid, self._empty = Grid("Capture rules"), Placeholder()
        self._switch = Switch(self._empty, self._grid)
        add = Button("New rule…")
        presets = MenuButton.offering("Presets", {key: str(rule["name"]) for key, rule in PRESETS.items()})
        self._toggle, self._edit, self._remove = (
            Button(it, kind="quiet") for it in ("Turn off", "Edit…", "Remove")
        )
        tools = row(add, presets, STRETCH, self._toggle, self._edit, self._remove, spacing=8)
        self.setLayout(
            column(tools, self._switch, spacing=8, margins=(PADDING, 8, PADDING, PADDING), grows=self._switch)
        )

        add.clicked.connect(lambda: self._attempt(fill_in(self, backend)))
        presets.chosen.connect(lambda key: self._manage(action="add", preset=key))
        self._toggle.clicked.connect(self._turn)
        self._remove.clicked.connect(lambda: self._manage(action="remove", id=self._grid.selected_keys[0]))
        for signal in (self._edit.clicked, self._grid.opened):
            signal.connect(lambda: self._attempt(fill_in(self, backend, self._current)))
        self._grid.selection_changed.connect(self._show_tools)
        self._timer = QTimer(self, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.reload)
        self._show_tools()

    def reload(self) -> None:
        async def read() -> None:
            self._show((await self._backend.run(open_capture_rules, Arguments())).rules)

        tasks.start(self, read(), self._report)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @property
    def _current(self) -> ShownRule | None:
        return self._rules.get(next(iter(self._grid.selected_keys), ""))

    def _attempt(self, change: tasks.Task) -> None:
        async def then_reload() -> None:
            await change
            self.reload()

        dialogs.attempt(self, then_reload())

    def _manage(self, **given: str) -> None:
        async def manage() -> None:
            await self._backend.run(debugger_rules, ManagesRules.model_validate(given))

        self._attempt(manage())

    def _turn(self) -> None:
        if shown := self._current:
            self._manage(action="disable" if shown.enabled else "enable", id=shown.id)

    def _show(self, rules: list[ShownRule]) -> None:
        before = [(it.rule, it.enabled) for it in self._rules.values()]
        self._rules = {shown.id: shown for shown in rules}
        self._grid.show_table(_COLUMNS, list(map(_row_of, rules)))
        self._empty.say("magic-wand", "No rules yet", _ABOUT)
        self._switch.show_only(self._grid if rules else self._empty)
        self._show_tools()
        if before != [(it.rule, it.enabled) for it in rules]:
            self.changed.emit(sum(it.enabled for it in rules))

    def _show_tools(self) -> None:
        shown = self._current
        for button in (self._toggle, self._edit, self._remove):
            button.setEnabled(shown is not None)
        self._toggle.setText("Turn on" if shown and not shown.enabled else "Turn off")

    def _report(self, problem: Problem) -> None:
        self._empty.report(problem)
        self._switch.show_only(self._empty)


def _row_of(shown: ShownRule) -> GridRow:
    rule = shown.rule
    cells = (
        Cell("On", "good", "check-circle") if shown.enabled else Cell("Off", "muted", "pause-circle"),
        Cell(
            f"{rule.name}: {rule.effect}" if rule.name else rule.title, "text" if shown.enabled else "muted"
        ),
        Cell(rule.scope, "muted", is_data=True),
        Cell("An agent" if shown.author == "agent" else "You", "muted"),
        Cell(f"{shown.hits:,}", is_data=True),
    )
    return GridRow(shown.id, cells)
