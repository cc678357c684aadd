"""What was deleted, and can be put back."""

from functools import partial
from typing import Self

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui import tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.look import theme
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.wording import counted, day_name, local_time, naming
from sendoff.operations.areas.trash import (
    DiscardDeleted,
    TrashEntry,
    TrashIds,
    discard_deleted,
    list_trash,
    restore_items,
)
from sendoff.operations.arguments import Paged

_ICONS = {
    "collection": "stack",
    "folder": "folder",
    "environment": "globe-simple",
    "request": "warning",
    "variable": "brackets-curly",
    "test": "flow-arrow",
    "test folder": "folder",
    "evaluation": "scales",
}
_WIDEST = 880


async def deleted_items(backend: Backend) -> list[TrashEntry]:
    return (await backend.run(list_trash, Paged().unpaged())).items


def _description(entry: TrashEntry) -> str:
    parts = [entry.kind.capitalize()]
    if entry.kind in ("collection", "folder"):
        parts.append(f"with {counted(entry.requests, 'request')}")
    if entry.was_in:
        parts.append(f"in {entry.was_in}")
    return " ".join(parts)


class _EntryDelegate(RowDelegate):
    height = 48

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: TrashEntry = index.data(SUBJECT)
        time = local_time(entry.deleted_at)
        first = Line(painter, area.adjusted(0, 6, 0, -24))
        if entry.method:
            first.method(entry.method)
        else:
            first.icon(_ICONS[entry.kind], width=METHOD_WIDTH)
        first.text(f"{day_name(time.date())}, {time:%H:%M}", "muted", theme.text_font(12), at_end=True)
        first.text(entry.name)
        second = Line(painter, area.adjusted(METHOD_WIDTH + 8, 24, 0, -6))
        second.text(_description(entry), "muted", theme.text_font(12))


class TrashPage(Page):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__()
        self._backend = backend
        self._destination = destination
        self._entries: list[TrashEntry] = []

        self._list = QListWidget()
        show_as_rows(self._list, "Deleted items", _EntryDelegate)
        self._list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._list.setUniformItemSizes(True)
        self._restore = Button("Restore", kind="primary", tooltip="Put it back where it was (Enter)")
        self._discard = Button("Delete for good", tooltip=Command.DELETE.tooltip)
        self._empty = Button("Empty", kind="quiet", tooltip="Delete all of these for good")
        self._banner = Banner(margins=(16, 0, 16, 12))
        self._lay_out()

        self._restore.clicked.connect(lambda: self._attempt(self._put_back(self._selected)))
        self._discard.clicked.connect(lambda: self._attempt(self._remove(self._selected)))
        self._empty.clicked.connect(lambda: self._attempt(self._remove(self._entries)))
        self._list.itemDoubleClicked.connect(self._restore.click)
        self._list.itemSelectionChanged.connect(self._enable_buttons)
        Actions(self).bind({Command.DELETE: self._discard.click}, within=self._list)
        backend.refreshed.connect(self._follow_refresh)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        entries = await deleted_items(backend)
        page = cls(backend, destination)
        page._show(entries)
        return page

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def caption(self) -> Caption:
        return Caption("Recently deleted", icon="trash")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._list.hasFocus():
            self._restore.click()
        else:
            super().keyPressEvent(event)

    @property
    def _selected(self) -> list[TrashEntry]:
        return [item.data(SUBJECT) for item in self._list.selectedItems()]

    def _lay_out(self) -> None:
        note = Label(
            "Kept on this computer, out of git, until you delete them for good.", tone="muted", wraps=True
        )
        titles = column(Label("Recently deleted", role="title"), note, spacing=4)
        heading = row(titles, self._empty, self._discard, self._restore, spacing=8, margins=16, grows=titles)
        listing = frame(column(heading, self._banner, self._list, grows=self._list))
        listing.setMaximumWidth(_WIDEST)

        detail = "Deleted requests, folders, collections and environments wait here until you restore them."
        self._nothing = Placeholder("trash", "Nothing has been deleted", detail)
        self._listing = frame(row(listing, margins=(8, 8, 8, 8)))
        self._switch = Switch(self._listing, self._nothing)
        self.setLayout(column(self._switch))

    def _attempt(self, task: tasks.Task) -> None:
        self._banner.hide()
        tasks.start(self, task, self._banner.report)

    def _follow_refresh(self) -> None:
        tasks.start(self, self._reload(), self._banner.report)

    async def _reload(self) -> None:
        if (entries := await deleted_items(self._backend)) != self._entries:
            self._show(entries)

    def _show(self, entries: list[TrashEntry]) -> None:
        current = self._list.currentItem()
        wanted, was_at = current.data(SUBJECT) if current else None, max(self._list.currentRow(), 0)
        self._entries = entries
        self._list.clear()
        for entry in entries:
            item = QListWidgetItem(f"{entry.name}, {_description(entry)}")
            item.setData(SUBJECT, entry)
            item.setSizeHint(_EntryDelegate.row_size())
            self._list.addItem(item)
        self._list.setCurrentRow(
            entries.index(wanted) if wanted in entries else min(was_at, len(entries) - 1)
        )
        self._switch.show_only(self._listing if entries else self._nothing)

    def _enable_buttons(self) -> None:
        for button in (self._restore, self._discard):
            button.setEnabled(self._list.selectionModel().hasSelection())

    async def _put_back(self, entries: list[TrashEntry]) -> None:
        trash_ids = [entry.trash_id for entry in entries]
        items = (await self._backend.run(restore_items, TrashIds(trash_ids=trash_ids))).items
        await self._backend.refresh()
        text = f"Restored {naming([item.name for item in items])}."
        self._backend.remark(text, "Open", partial(self._backend.go_to, items[0].ref))

    async def _remove(self, entries: list[TrashEntry]) -> None:
        """The operation itself asks for consent."""
        await self._backend.run(discard_deleted, DiscardDeleted(trash_ids=[it.trash_id for it in entries]))
        await self._reload()
