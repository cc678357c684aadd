"""The Environments area: their list and its commands, and the ways to what all of them share."""

from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.forms import Answers, Field, Form
from sendoff.gui.environments.listing import EnvironmentList
from sendoff.gui.tasks import Task
from sendoff.gui.tree.trash import deleted_items
from sendoff.gui.widgets.controls import Button, IconButton
from sendoff.gui.widgets.layouts import column, frame
from sendoff.gui.widgets.panel import Panel
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.operations.areas.environment_editing import (
    AddEnvironment,
    DuplicateEnvironment,
    RenameEnvironment,
    ReorderEnvironments,
    add_environment,
    duplicate_environment,
    rename_environment,
    reorder_environments,
)
from sendoff.operations.areas.environments import EnvironmentSummary
from sendoff.operations.areas.trash import DeleteItems, TrashIds, delete_items, restore_items

_ADDING = (Command.NEW_ENVIRONMENT, Command.IMPORT)
_NEEDING_A_SOUND_FILE = (
    (Command.ACTIVATE,),
    (Command.RENAME, Command.DUPLICATE),
    (Command.MOVE_UP, Command.MOVE_DOWN),
)
_WAYS = (Command.SHOW_SHARED_VARIABLES, Command.SHOW_MATRIX, Command.SHOW_USAGES, Command.SHOW_COOKIES)


class EnvironmentsPanel(Panel):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        listing, add = EnvironmentList(), IconButton("plus", "Add an environment")
        super().__init__("Environments", [add], listing)
        self._list = listing
        self._add = add
        self._backend = backend
        self._own = Actions(self)
        self._deletions: list[str] = []
        self._orders_on_the_way = 0

        self._bind_commands(actions)
        add.setMenu(actions.menu(add, _ADDING))
        self._menu_for_nothing = actions.menu(self, _ADDING)
        self._menu = self._own.menu(self, *_NEEDING_A_SOUND_FILE, (Command.DELETE,))
        ways = frame(column(*(_way(actions, way) for way in _WAYS), margins=8), "footer")
        cast(QBoxLayout, self.layout()).addWidget(ways)

        listing.opened.connect(self._open)
        listing.ticked.connect(self._own[Command.ACTIVATE].trigger)
        listing.reordered.connect(lambda: dialogs.attempt(self, self._reorder()))
        listing.currentRowChanged.connect(self._enable_commands)
        listing.customContextMenuRequested.connect(self._open_menu)
        self.filter.textChanged.connect(self._show)
        backend.variables_changed.connect(self._show)
        backend.destination_wanted.connect(self._follow)

    def _bind_commands(self, actions: Actions) -> None:
        def on_current(change: Callable[[EnvironmentSummary], Task]) -> Callable[[], None]:
            return partial(self._change_current, change)

        actions.bind(
            {
                Command.NEW_ENVIRONMENT: lambda: dialogs.attempt(self, self._create()),
                Command.SHOW_SHARED_VARIABLES: lambda: self._backend.go_to(Ref(kind="workspace")),
            }
        )
        self._own.bind(
            {
                Command.ACTIVATE: on_current(lambda chosen: self._backend.choose_environment(chosen.id)),
                Command.RENAME: on_current(self._rename),
                Command.DUPLICATE: on_current(self._duplicate),
                Command.MOVE_UP: partial(self._list.step, -1),
                Command.MOVE_DOWN: partial(self._list.step, 1),
                Command.DELETE: on_current(self._delete),
                Command.FIND: self.filter.setFocus,
            },
            within=self._list,
        )

        # After the last one has gone there is no list to have the focus.
        self._own.bind({Command.UNDO_DELETE: lambda: self._undo(self._deletions)}, within=self)
        self._own[Command.UNDO_DELETE].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _show(self) -> None:
        backend = self._backend
        if not self._orders_on_the_way:  # or the rows would jump back for a moment
            self._list.show_environments(
                [found.replace(active=found.id == backend.environment_id) for found in backend.environments]
            )
        is_empty = not self._list.narrow(self.filter.text())
        if is_empty and self._list.hasFocus():
            self._add.setFocus()
        if backend.environments:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("globe-simple", "No environments yet", "Press + to create or import one.")
        self.set_empty(is_empty)
        self._enable_commands()

    def _enable_commands(self) -> None:
        current = self._list.current
        for group in _NEEDING_A_SOUND_FILE:
            for command in group:
                self._own[command].setEnabled(current is not None and not current.problem)

    def _change_current(self, change: Callable[[EnvironmentSummary], Task]) -> None:
        if current := self._list.current:
            dialogs.attempt(self, change(current))

    def _open(self) -> None:
        if current := self._list.current:
            self._backend.go_to(current.ref)

    def _follow(self, destination: Destination) -> None:
        if destination.ref:
            self._list.select(destination.ref.environment_id)

    def _open_menu(self, point: QPoint) -> None:
        menu = self._menu if self._list.itemAt(point) else self._menu_for_nothing
        menu.popup(self._list.viewport().mapToGlobal(point))

    async def _present(self, environment: EnvironmentSummary) -> None:
        self.filter.clear()
        await self._backend.refresh()
        self._backend.go_to(environment.ref)

    async def _create(self) -> None:
        async def keep(answers: Answers) -> EnvironmentSummary:
            return await self._backend.run(add_environment, AddEnvironment(name=answers.texts["Name"]))

        form = Form("New environment", "", "Create", {"Name": Field(example="Staging")})
        await self._present(await form.submit(self, keep))

    async def _rename(self, environment: EnvironmentSummary) -> None:
        async def keep(answers: Answers) -> list[str]:
            named = RenameEnvironment(environment=environment.id, name=answers.texts["Name"])
            return (await self._backend.run(rename_environment, named)).warnings

        form = Form("Rename the environment", "", "Rename", {"Name": Field(environment.name)})
        if warnings := await form.submit(self, keep):
            self._backend.remark(" ".join(warnings))
        await self._backend.refresh()

    async def _duplicate(self, environment: EnvironmentSummary) -> None:
        copy = await self._backend.run(
            duplicate_environment, DuplicateEnvironment(environment=environment.id)
        )
        if copy.secrets:
            self._backend.remark("Secrets were copied by name only. Give them values of their own.")
        await self._present(copy)

    async def _reorder(self) -> None:
        order = [environment.id for environment in self._list.in_order if not environment.problem]
        self._orders_on_the_way += 1
        try:
            if order:
                await self._backend.run(reorder_environments, ReorderEnvironments(environments=order))
        except SendoffError as error:
            dialogs.report(self, error.problem)
        self._orders_on_the_way -= 1
        await self._backend.refresh()

    async def _delete(self, environment: EnvironmentSummary) -> None:
        if environment.production:
            message = f'Without "{environment.name}", the addresses that it names are no longer guarded.'
            choices = [dialogs.CANCEL, dialogs.Option("Delete", "danger")]
            await dialogs.Dialog(self, "Delete a production environment?", message, choices).choice()

        backend = self._backend
        deleted = await backend.run(delete_items, DeleteItems(refs=[environment.ref]))
        self._deletions += deleted.trash_ids
        backend.removed.emit(deleted.removed)
        backend.remark(f'Deleted "{environment.name}".', "Undo", partial(self._undo, deleted.trash_ids))
        await backend.refresh()

    def _undo(self, trash_ids: list[str]) -> None:
        """Restore the latest of these that is still in the trash."""

        async def restore() -> None:
            backend = self._backend
            in_trash = {entry.trash_id for entry in await deleted_items(backend)}
            if not (undoable := [trash_id for trash_id in trash_ids if trash_id in in_trash]):
                backend.remark("There is no deletion to undo.")
                return
            (item,) = (await backend.run(restore_items, TrashIds(trash_ids=undoable[-1:]))).items
            await backend.refresh()
            self._list.select(item.ref.environment_id)
            backend.remark(f'Restored "{item.name}".')

        dialogs.attempt(self, restore())


def _way(actions: Actions, command: Command) -> QWidget:
    button = Button(command.title, kind="quiet")
    button.setProperty("role", "environment-way")
    button.clicked.connect(actions[command].trigger)
    return button
