"""Going to destinations, and keeping the tabs true to the workspace."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.shell.documents import Documents
from sendoff.gui.shell.pages import page_for
from sendoff.gui.shell.stand_ins import DormantPage, ProblemPage
from sendoff.gui.shell.state import TabState
from sendoff.model.refs import Ref
from sendoff.model.wording import naming

P = TypeVar("P", bound=Page)

_SECTIONS_OF_AN_API = {"published tools": "Tools", "api changes": "Changes"}


class Navigator(QObject):
    def __init__(self, backend: Backend, documents: Documents) -> None:
        super().__init__(documents)
        self._backend = backend
        self._documents = documents
        self._closed: list[Destination] = []
        self._waking: set[Page] = set()
        self._last_wanted: Destination | None = None
        self._pages_on_the_way = 0
        self._held_back: list[Callable[[Page], object]] = []
        self._is_restoring = False

        backend.destination_wanted.connect(self.go_to)
        backend.refreshed.connect(self._follow_refresh)
        backend.moved.connect(self._follow_move)
        backend.removed.connect(self._close_removed)
        backend.run_started.connect(self._warn_of_unsaved)
        documents.current_changed.connect(self._wake_current)
        documents.closed.connect(self._note_closed)

    def go_to(self, destination: Destination) -> None:
        ref = destination.ref
        step = ref and (ref.step or ref.endpoint)
        if ref and step and destination.screen == "item":  # steps and endpoints share their file's tab
            self.go_to(Destination(ref=ref.replace(step=None, endpoint=None)))
            self.on_current(lambda page: page.show_step(step))
            return
        if ref and ref.kind == "capture":  # and all captured exchanges share one
            self.go_to(Destination(screen="capture"))
            self.on_current(lambda page: page.show_step(ref.path or ""))
            return
        if destination.screen == "models":
            self.go_to(Destination(screen="settings"))
            self.on_current(lambda page: page.show_section("Models"))
            return
        if section := _SECTIONS_OF_AN_API.get(destination.screen):
            self.go_to(Destination(ref=ref))
            self.on_current(lambda page: page.show_section(section))
            return
        self._last_wanted = destination
        dialogs.attempt(self._documents, self._open(destination))

    def reopen_closed(self) -> None:
        if self._closed:
            self.go_to(self._closed.pop())

    def on_current(self, act: Callable[[Page], object]) -> None:
        """A key that is pressed while a page is on its way is meant for that page, not the one before."""
        if self._pages_on_the_way:
            self._held_back.append(act)
        elif page := self._documents.current:
            act(page)

    async def restore(self, tabs: list[TabState], current: int) -> None:
        """Only tabs with a draft are built now, and the current one."""
        known = {item.ref for item, _ in self._backend.items()}
        self._is_restoring = True
        for index, tab in enumerate(tabs):
            ref = tab.destination.ref
            if not tab.draft and ref and ref.kind != "api" and ref.collection_id and ref not in known:
                continue
            is_wanted = tab.draft or index == current or tab.destination.screen == "new request"
            page = await page_for(tab, self._backend) if is_wanted else DormantPage(tab)
            self._documents.add(page, is_shown=index == current)
        self._is_restoring = False
        self._wake_current()

    async def _open(self, destination: Destination) -> None:
        is_preset = destination.ref is not None and destination.ref.kind == "preset"
        if destination.ref and is_preset and destination.screen == "item":  # it has no page of its own
            from sendoff.gui.runner.live import LiveRuns
            from sendoff.operations.areas.presets import NamesPreset, open_preset

            path = destination.ref.path or ""
            if (await self._backend.run(open_preset, NamesPreset(preset=path))).load is None:
                await LiveRuns.of(self._backend).open_preset(path)
                return
            destination = destination.replace(screen="load test")
        if page := self._page_at(destination):
            self._documents.bring_forward(page)
            return

        def place(made: Page) -> None:
            # A document's path leads to its provider, whose tab may be open.
            is_api = destination.ref and destination.ref.kind == "api" and destination.screen == "item"
            if opened := self._page_at(made.destination if is_api else destination):  # or by a second click
                made.deleteLater()
                self._documents.bring_forward(opened)
                return
            # A slow page must not cover one that was asked for after it.
            self._documents.add(made, is_shown=destination == self._last_wanted)
            if destination.screen == "new request":
                made.focus_address()

        await self._fetch(TabState(destination=destination), place)

    async def _fetch(self, tab: TabState, place: Callable[[Page], None]) -> None:
        self._pages_on_the_way += 1
        try:
            page = await page_for(tab, self._backend)
        finally:
            self._pages_on_the_way -= 1
        place(page)
        if not self._pages_on_the_way:
            held_back, self._held_back = self._held_back, []
            for act in held_back:
                self.on_current(act)

    def _page_at(self, destination: Destination) -> Page | None:
        if destination.screen == "new request":
            return None
        return next((page for page in self._documents.pages if page.destination == destination), None)

    def _wake_current(self) -> None:
        page = self._documents.current
        if isinstance(page, DormantPage) and not self._is_restoring:
            self._renew(page)

    def _renew(self, stand_in: DormantPage | ProblemPage) -> None:
        def place(made: Page) -> None:
            self._waking.discard(stand_in)
            if stand_in in self._documents.pages:
                self._documents.replace(stand_in, made)
            else:
                made.deleteLater()

        if stand_in not in self._waking:
            self._waking.add(stand_in)
            dialogs.attempt(self._documents, self._fetch(stand_in.tab, place))

    def _follow_refresh(self) -> None:
        for page in self._all(ProblemPage):
            broken = self._backend.broken_item(page.destination.ref) if page.destination.ref else None
            if not broken or broken[1] != page.problem:
                self._renew(page)

        dormant = {page.destination.ref: page for page in self._all(DormantPage)}
        for item, _ in self._backend.items() if dormant else ():
            if (renamed := dormant.get(item.ref)) and renamed.destination.screen == "item":
                renamed.become(title=item.name, method=item.method)

    def _follow_move(self, old: Ref, new: Ref) -> None:
        self._closed = [closed.replace(ref=new) if closed.ref == old else closed for closed in self._closed]
        for page in self._all(DormantPage):
            if page.destination.ref == old:
                page.become(destination=page.destination.replace(ref=new))

    def _close_removed(self, refs: list[Ref]) -> None:
        gone = set(refs)
        self._closed = [closed for closed in self._closed if closed.ref not in gone]
        for page in self._all(Page):
            if page.destination.ref in gone and not page.caption.is_unsaved:
                self._documents.remove(page)

    def _warn_of_unsaved(self, place: Ref) -> None:
        """Send uses what is in the editor, so one would expect the same of a run."""
        edited = [
            page.caption.title
            for page in self._documents.pages
            if page.caption.is_unsaved
            and page.destination.ref
            and page.destination.ref.collection_id == place.collection_id
            and (page.destination.ref.kind == "test") == (place.kind == "test")
        ]
        if edited:
            self._backend.remark(f"The run uses the saved files, without your edits to {naming(edited)}.")

    def _note_closed(self, destination: Destination) -> None:
        if destination.screen != "new request":
            self._closed.append(destination)

    def _all(self, kind: type[P]) -> list[P]:
        return [page for page in self._documents.pages if isinstance(page, kind)]
