"""The Secrets section: where each one's value comes from, and where it may go. Never the value itself."""

from collections.abc import Callable

from pydantic import SecretStr
from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.environments.forms import Answers, Field, Form
from sendoff.gui.environments.grid import Cell, Grid, GridRow
from sendoff.gui.environments.kept import Kept
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label, plain_tooltip, text_field
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, Switch, column, form, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.model.entries import Entries
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.secrets import (
    AllowSecret,
    NamesSecret,
    OwnSecret,
    SetSecret,
    allow_secret,
    disallow_secret,
    remove_secret,
    set_secret,
)

_HEADS = (Cell("Name"), Cell("Value"), Cell("May go to"))
_DETAIL_WIDTH = 340
_ABOUT = "The file has only their names. Values stay in your keyring, where agents cannot read them."
_ABOUT_ORIGINS = "An agent is refused anywhere else, and you are asked before a keyring value goes there."


async def ask_for_secret(
    parent: QWidget, backend: Backend, environment_id: str, name: str = "", variables: Entries | None = None
) -> str:
    """Ask for a value, and for the name too if there is none. Gives the name, once the keyring has it."""

    async def keep(answers: Answers) -> str:
        chosen, value = name or answers.texts["Name"].strip(), SecretStr(answers.texts["Value"])
        await backend.run(
            set_secret, SetSecret(environment=environment_id, name=chosen, value=value, variables=variables)
        )
        return chosen

    fields = ({} if name else {"Name": Field(example="apiKey")}) | {"Value": Field(is_hidden=True)}
    title = f"Set {placeholder_for(name)}" if name else "New secret"
    message = "The value goes to your keyring, and is not shown again."
    return await Form(title, message, "Keep it", fields).submit(parent, keep)


def _source_of(secret: OwnSecret) -> Cell:
    status = secret.status
    if status.is_overridden:
        return Cell("A current value wins", "warning", "arrow-bend-up-right")
    if status.source is None:
        return Cell("No value here", "warning", "warning-circle")
    if status.source == "keyring":
        return Cell("In your keyring", "good", "lock-simple")
    return Cell("From a variable", "good", "terminal-window")


def _story_of(secret: OwnSecret) -> str:
    status = secret.status
    if status.source is None:
        story = f"It has no value on this computer. Set one, or supply it in {secret.variable}."
    elif status.source == "keyring":
        story = f"Its value is in your keyring. In CI, supply it in {secret.variable}."
    else:
        story = f"Its value comes from {status.source}, which wins over your keyring."
    return story + (" A current value of its name is sent in its place." if status.is_overridden else "")


def _row_of(secret: OwnSecret) -> GridRow:
    name, origins = secret.status.name, secret.status.origins
    nowhere = Cell("Not bound yet" if origins is None else "Nowhere yet", "muted")
    reach = Cell(", ".join(origins), "muted", is_data=True) if origins else nowhere
    return GridRow(name, [Cell(name, is_data=True), _source_of(secret), reach])


class _Detail(QFrame):
    """The selected secret."""

    def __init__(self, disallow: Callable[[str], object]) -> None:
        super().__init__()
        self._disallow = disallow
        self._shown: OwnSecret | None = None
        self._name, self._story, self._origins = ElidedLabel(role="strong"), note(""), Slot()
        self.set_value = Button("Set a value…")
        self.remove = Button("Remove", kind="quiet", tooltip=Command.DELETE.tooltip)
        self.origin = text_field("Origin to allow", "https://api.example.com")
        self.allow = Button("Allow")

        reach = column(
            Label("May go to", tone="muted", role="caption"),
            self._origins,
            row(self.origin, self.allow, spacing=8),
            note(_ABOUT_ORIGINS),
            spacing=8,
        )
        buttons = row(self.set_value, self.remove, STRETCH, spacing=8)
        self.setLayout(column(form(column(self._name, self._story, spacing=4), buttons, reach), margins=2))
        self.setProperty("role", "card")
        self.setFixedWidth(_DETAIL_WIDTH)
        self.origin.returnPressed.connect(self.allow.click)

    def show_secret(self, secret: OwnSecret) -> None:
        if secret == self._shown:
            return
        self._shown, status = secret, secret.status
        self._name.setText(status.name)
        self._story.setText(_story_of(secret))
        self.set_value.setText("Replace the value…" if status.source == "keyring" else "Set a value…")
        self._origins.put(frame(column(*map(self._origin_row, status.origins or ()), spacing=4)))
        self._origins.setVisible(bool(status.origins))

    def _origin_row(self, origin: str) -> QWidget:
        label = ElidedLabel(origin)
        label.setToolTip(plain_tooltip(origin))
        drop = IconButton("x", f"Disallow {origin}", size=24, icon_size=12)
        drop.setToolTip("Disallow")
        drop.clicked.connect(lambda: self._disallow(origin))
        return frame(row(label, drop, margins=(8, 2, 2, 2)), "origin")


class SecretsSection(QWidget):
    def __init__(self, kept: Kept, drafted_variables: Callable[[], Entries]) -> None:
        super().__init__()
        self._kept = kept
        self._drafted_variables = drafted_variables
        self._grid = Grid("Secrets")
        self._detail = detail = _Detail(lambda origin: self._attempt(self._disallow(origin)))
        self._no_keyring, self._banner = Banner((0, 0, 0, 0)), Banner((0, 0, 0, 0))
        add, about = Button("New secret…"), note(_ABOUT)

        self._listing = frame(row(self._grid, detail, spacing=PADDING))
        self._nothing = Placeholder(
            "lock-simple", "No secrets yet", "Add one, and write its {{name}} in a request."
        )
        self._switch = Switch(self._nothing, self._listing)
        parts = (row(about, add, spacing=8, grows=about), self._no_keyring, self._banner, self._switch)
        self.setLayout(column(*parts, spacing=12, margins=PADDING, grows=self._switch))

        add.clicked.connect(lambda: self._attempt(self._set("")))
        detail.set_value.clicked.connect(lambda: self._attempt(self._set(self._selected)))
        detail.remove.clicked.connect(lambda: self._attempt(self._remove(self._selected)))
        detail.allow.clicked.connect(lambda: self._attempt(self._allow(detail.origin.text())))
        self._grid.opened.connect(detail.set_value.click)
        self._grid.selection_changed.connect(self._show_selected)
        Actions(self).bind({Command.DELETE: detail.remove.click}, within=self._grid)
        kept.changed.connect(self._show)
        self._show()

    @property
    def _selected(self) -> str:
        return next(iter(self._grid.selected_keys), "")

    def _show(self) -> None:
        secrets, problem = self._kept.secrets, self._kept.keyring_problem
        self._no_keyring.warn(f"{problem.message} {problem.hint}" if problem else "")
        self._grid.show_rows(_HEADS, list(map(_row_of, secrets.values())))
        self._switch.show_only(self._listing if secrets else self._nothing)
        self._show_selected()

    def _show_selected(self) -> None:
        secret = self._kept.secrets.get(self._selected)
        self._detail.setEnabled(secret is not None)
        if secret:
            self._detail.show_secret(secret)

    def _attempt(self, task: tasks.Task) -> None:
        self._banner.hide()
        tasks.start(self, task, self._banner.report)

    async def _set(self, name: str) -> None:
        kept = self._kept
        name = await ask_for_secret(self, kept.backend, kept.environment_id, name, self._drafted_variables())
        await kept.read()
        self._grid.select(name)
        kept.backend.remark(f"Your keyring now holds {placeholder_for(name)}.")
        await kept.backend.refresh()

    async def _remove(self, name: str) -> None:
        message = "Its name leaves the file, and its value and origins are deleted. This cannot be undone."
        options = [CANCEL, Option("Remove it", "danger")]
        await Dialog(self, f"Remove {placeholder_for(name)}?", message, options).choice()
        await self._kept.backend.run(
            remove_secret, NamesSecret(environment=self._kept.environment_id, name=name)
        )
        await self._kept.backend.refresh()

    async def _allow(self, origin: str) -> None:
        await self._kept.backend.run(allow_secret, self._naming(origin))
        self._detail.origin.clear()
        await self._kept.read()

    async def _disallow(self, origin: str) -> None:
        await self._kept.backend.run(disallow_secret, self._naming(origin))
        self._detail.origin.setFocus()  # the button that had it is about to go
        await self._kept.read()

    def _naming(self, origin: str) -> AllowSecret:
        return AllowSecret(environment=self._kept.environment_id, name=self._selected, origins=[origin])
