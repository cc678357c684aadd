"""The Current values section: what sends left behind, and the person's own overrides."""

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.environments.forms import Answers, Field, Form
from sendoff.gui.environments.grid import HIDDEN, Cell, Grid, GridRow
from sendoff.gui.environments.kept import Kept
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING, Switch, column, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.wording import counted
from sendoff.operations.areas.variables import (
    ClearCurrentValues,
    CurrentValueInfo,
    SetCurrentValue,
    clear_current_values,
    set_current_value,
)

_HEADS = (Cell("Name"), Cell("Value"), Cell("Wins over"))
_REACH = {"": "Every file", "globals": "The workspace and globals", "collection": "Its collection"}
_NOTHING = "What a send extracts or a script sets shows up here. So do your own overrides."


def _row_of(current: CurrentValueInfo) -> GridRow:
    value = (
        Cell(HIDDEN, "muted", "lock-simple") if current.value is None else Cell(current.value, is_data=True)
    )
    return GridRow(
        current.key, [Cell(current.name, is_data=True), value, Cell(_REACH[current.scope], "muted")]
    )


class CurrentValuesSection(QWidget):
    def __init__(self, kept: Kept) -> None:
        super().__init__()
        self._kept = kept
        self._grid = grid = Grid("Current values")
        grid.setSelectionMode(grid.SelectionMode.ExtendedSelection)
        self._nothing = Placeholder("arrow-bend-up-right", "No current values", _NOTHING)
        self._switch = Switch(self._nothing, grid)
        self._clear = Button("Clear", kind="quiet", tooltip=Command.DELETE.tooltip)
        self._clear_all = Button("Clear all", kind="quiet")
        override = Button("Override…", tooltip="Give a variable a value of your own (Enter)")

        where = "this environment" if kept.environment_id else "sends with no environment"
        about = note(
            f"For {where}, and on this computer only. Clear one, and the files' value applies again."
        )
        tools = row(about, self._clear_all, self._clear, override, spacing=8, grows=about)
        self.setLayout(column(tools, self._switch, spacing=12, margins=PADDING, grows=self._switch))

        override.clicked.connect(lambda: dialogs.attempt(self, self._override([])))
        grid.opened.connect(lambda: dialogs.attempt(self, self._override(grid.selected_keys)))
        grid.selection_changed.connect(lambda: self._clear.setEnabled(bool(grid.selected_keys)))
        self._clear.clicked.connect(lambda: dialogs.attempt(self, self._forget(grid.selected_keys)))
        self._clear_all.clicked.connect(
            lambda: dialogs.attempt(self, self._forget(list(kept.current_values)))
        )
        Actions(self).bind({Command.DELETE: self._clear.click}, within=grid)
        kept.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        values = self._kept.current_values
        self._grid.show_rows(_HEADS, list(map(_row_of, values.values())))
        self._switch.show_only(self._grid if values else self._nothing)
        for button in (self._clear, self._clear_all):
            button.setVisible(bool(values))

    async def _override(self, keys: list[str]) -> None:
        kept = self._kept

        async def keep(answers: Answers) -> None:
            name, value = answers.texts["Name"].strip(), answers.texts["Value"]
            await kept.backend.run(
                set_current_value, SetCurrentValue(environment=kept.environment_id, name=name, value=value)
            )

        start = kept.current_values[keys[0]] if keys else None
        fields = {
            "Name": Field(start.name if start else "", "baseUrl"),
            "Value": Field((start.value or "") if start else "", "http://localhost:3000"),
        }
        await Form("Override a variable", "It is yours alone. No file changes.", "Set", fields).submit(
            self, keep
        )
        kept.backend.variables_changed.emit()

    async def _forget(self, keys: list[str]) -> None:
        backend = self._kept.backend
        if keys:  # with none, the cookies would go too
            chosen = ClearCurrentValues(environment=self._kept.environment_id, names=keys)
            await backend.run(clear_current_values, chosen)
            backend.variables_changed.emit()
            backend.remark(f"Cleared {counted(len(keys), 'current value')}.")
