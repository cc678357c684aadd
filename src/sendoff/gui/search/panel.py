"""The Search area: anything in the workspace, found as one types."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.search.rows import KINDS, HitDelegate, hit_item
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import STRETCH, row
from sendoff.gui.widgets.panel import Panel
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.rows import SUBJECT, show_as_rows
from sendoff.model.errors import Problem
from sendoff.model.folding import words_of
from sendoff.model.search import Hit, Part, Searchable
from sendoff.model.wording import counted
from sendoff.operations.areas.searching import LONGEST_QUERY, SearchWorkspace, search_workspace
from sendoff.operations.paging import Page

_PAGE = 50
_PATIENCE_MS = 300
_EVERYTHING = Alternative("*", "Everything", "muted")
_ALL_COLLECTIONS = Alternative("*", "Anywhere", "muted")
_WHAT_IS_SEARCHED = "Names, addresses, headers, bodies, scripts, checks and docs, and what was sent and run."

_SECTIONS: dict[Searchable | Part, str] = {
    "example": "Examples",
    "variable": "Variables",
    "params": "Params",
    "headers": "Headers",
    "body": "Body",
    "auth": "Auth",
    "checks": "Checks",
    "extract": "Extract",
    "scripts": "Scripts",
    "docs": "Docs",
}


class SearchPanel(Panel):
    def __init__(self, backend: Backend, show_section: Callable[[str], None]) -> None:
        """`show_section` brings a part of the current page forward, once that page is there."""
        hits, count = QListWidget(), Label(tone="muted", role="note")
        kinds = (Alternative(kind, look.plural) for kind, look in KINDS.items())
        kind = Choice("Kind of item", [_EVERYTHING, *kinds], role="quiet")
        super().__init__("Search", [kind], hits)
        self._backend = backend
        self._show_section = show_section
        self._list, self._count, self._kind = hits, count, kind
        self._collection = Choice("In collection", [_ALL_COLLECTIONS], role="quiet")
        self._first_page: tuple[SearchWorkspace, Page[Hit]] | None = None
        self._next_cursor: str | None = None
        self._reading = tasks.Reading(self, self._read, self._report)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)

        show_as_rows(hits, "Search results", HitDelegate)
        self.add_below_filter(row(count, STRETCH, self._collection, margins=(16, 0, 8, 4)))
        self.filter.setAccessibleName("Words to find")
        self.filter.setPlaceholderText("Search")
        self.filter.setMaxLength(LONGEST_QUERY)
        self.filter.installEventFilter(self)
        self._connect()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_files()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_down = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Down
        if is_down and event.type() == QEvent.Type.KeyPress and self._list.count():
            self._list.setCurrentRow(0)
            self._list.setFocus()
            return True
        return False

    def _connect(self) -> None:
        self._list.itemClicked.connect(self._open)
        self._list.itemActivated.connect(self._open)
        self._list.verticalScrollBar().valueChanged.connect(self._keep_ahead)
        self.filter.returnPressed.connect(self._open_best)
        self._patience.timeout.connect(lambda: self._count.say("Searching…"))
        for changed in (self.filter.textChanged, self._kind.chosen, self._collection.chosen):
            changed.connect(self._search)
        self._backend.history_changed.connect(self._search)
        self._backend.refreshed.connect(self._follow_files)

    @property
    def _query(self) -> SearchWorkspace | None:
        if not self.filter.text().strip():
            return None
        given = {
            "query": self.filter.text(),
            "kinds": [] if self._kind.key == _EVERYTHING.key else [self._kind.key],
            "collection": "" if self._collection.key == _ALL_COLLECTIONS.key else self._collection.key,
        }
        return SearchWorkspace.model_validate(given | {"limit": _PAGE})

    def _follow_files(self) -> None:
        if not self.isVisible():
            return
        chosen = self._collection.key
        names = {item.ref.collection_id or "": item.name for item in self._backend.collections}
        self._collection.offer([_ALL_COLLECTIONS, *(Alternative(*each) for each in names.items())])
        self._collection.select(chosen if chosen in names else _ALL_COLLECTIONS.key)
        self._search()

    def _search(self) -> None:
        self._reading.ask(now=self.isVisible())

    async def _read(self) -> None:
        if (query := self._query) is None:
            self._show_nothing("Find anything", _WHAT_IS_SEARCHED)
            return
        self._patience.start()
        page = await self._backend.run(search_workspace, query)
        self._patience.stop()
        self._show(query, page)

    def _show(self, query: SearchWorkspace, page: Page[Hit]) -> None:
        if not page.items:
            self._show_nothing(
                "Nothing matches", "A result has every word. Variables are found by name only."
            )
            return
        if (query, page) != self._first_page:
            self._first_page = query, page
            self._list.clear()
            self._append(query, page)
        self._count.say(counted(page.total or 0, "result"))
        self.set_empty(False)

    def _show_nothing(self, title: str, detail: str) -> None:
        self._first_page = None
        self._list.clear()
        self._count.say("")
        self.placeholder.say("magnifying-glass", title, detail)
        self.set_empty(True)

    def _report(self, problem: Problem) -> None:
        self._patience.stop()
        self._show_nothing("", "")
        self.placeholder.report(problem)

    def _append(self, query: SearchWorkspace, page: Page[Hit]) -> None:
        for hit in page.items:
            self._list.addItem(hit_item(hit, words_of(query.query)))
        self._next_cursor = page.next_cursor

    def _keep_ahead(self, position: int) -> None:
        async def load_more(first: tuple[SearchWorkspace, Page[Hit]], cursor: str) -> None:
            page = await self._backend.run(search_workspace, first[0].model_copy(update={"cursor": cursor}))
            if first is self._first_page:
                self._append(first[0], page)

        bar = self._list.verticalScrollBar()
        is_near_the_end = position > 0 and position >= bar.maximum() - bar.pageStep()
        if self._first_page and self._next_cursor and is_near_the_end:
            cursor, self._next_cursor = self._next_cursor, None
            tasks.start(self, load_more(self._first_page, cursor), self._report)

    def _open_best(self) -> None:
        if self._first_page and self._first_page[0] == self._query:
            self._list.setCurrentRow(0)
            self._open(self._list.item(0))

    def _open(self, item: QListWidgetItem) -> None:
        hit: Hit = item.data(SUBJECT).hit
        self._backend.go_to(hit.ref)
        if hit.ref.collection_id and (section := _SECTIONS.get(hit.kind) or _SECTIONS.get(hit.matched_in)):
            self._show_section(section)
