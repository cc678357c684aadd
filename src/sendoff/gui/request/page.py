"""A request beside its response."""

from collections.abc import Hashable, Sequence
from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend, Place
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.panes import Panes
from sendoff.gui.request import snippets
from sendoff.gui.request.draft import Draft, Inheritance
from sendoff.gui.request.editor import RequestEditor
from sendoff.gui.request.saving import Saver
from sendoff.gui.request.url_bar import UrlBar
from sendoff.gui.response.live import LiveResponse
from sendoff.gui.tasks import Task
from sendoff.gui.trust import TrustNotice
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.documents import Request
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.editing import OpenedRequest, OpenRequest, open_request
from sendoff.operations.areas.sending import SendDraft
from sendoff.operations.areas.snippets import GivesSnippet, SnippetDraft, draft_from_snippet
from sendoff.operations.areas.trust import Script
from sendoff.operations.areas.variables import DescribeVariables, describe_variables

_TYPING_PAUSE_MS = 250
_UNTITLED = "Untitled"


class RequestPage(Page):
    def __init__(self, backend: Backend, request: Request, ref: Ref | None, trail: Sequence[str]) -> None:
        super().__init__()
        self._backend = backend
        self._trail = trail
        self._draft = Draft(self, request, ref)
        self._saver = Saver(self, backend, self._draft)
        self._is_saving = False

        self._breadcrumb = ElidedLabel(tone="muted", role="note")
        self._copy_button = snippets.copy_button()
        self._save_button = Button("Save", kind="quiet", tooltip=Command.SAVE.tooltip)
        self._banner = Banner(margins=(0, 8, 0, 0))
        self._remark = Banner(margins=(0, 8, 0, 0))
        self._trust = TrustNotice(backend, margins=(0, 8, 0, 0))
        self._url_bar = UrlBar(self._draft)
        self._editor = RequestEditor(self._draft, backend)
        self._response = LiveResponse(backend)
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self._lay_out()
        self._connect()
        self._show_title()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        if destination.screen == "new request" or destination.ref is None:
            return cls.new(backend, next((p for p in backend.places() if p.ref == destination.ref), None))

        opened = await backend.run(open_request, OpenRequest(ref=destination.ref))
        page = cls(backend, opened.request, opened.ref, opened.trail)
        page._settle_at(opened)
        return page

    @classmethod
    def new(cls, backend: Backend, place: Place | None) -> Self:
        return cls(backend, Request(url=""), place.ref if place else None, place.trail if place else ())

    @property
    def destination(self) -> Destination:
        return Destination(screen="item" if self._has_file else "new request", ref=self._draft.ref)

    @property
    def key(self) -> Hashable:
        return self.destination if self._has_file else self

    @property
    def caption(self) -> Caption:
        request = self._draft.request
        return Caption(request.name or _UNTITLED, method=request.method, is_unsaved=self._draft.is_modified)

    def send(self) -> None:
        self._response.send(
            SendDraft(
                draft=self._draft.request,
                base=self._draft.base,
                sender=self._draft.other_sender,
                ref=self._draft.ref,
                environment=self._backend.environment_id,
            )
        )

    def cancel(self) -> None:
        self._response.cancel()

    def focus_address(self) -> None:
        self._url_bar.focus_address()

    async def save(self) -> None:
        if self._is_saving:
            return
        self._is_saving = True
        try:
            self._settle_at(await self._saver.save(self._draft.ref))
        except SendoffError as error:
            self._banner.report(error.problem)
            return
        finally:
            self._is_saving = False
        await self._backend.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_variables()
        self._check_trust()

    @property
    def _has_file(self) -> bool:
        return self._draft.ref is not None and self._draft.ref.kind == "request"

    def _lay_out(self) -> None:
        title = row(self._breadcrumb, self._copy_button, self._save_button, spacing=8, margins=(0, 0, 0, 4))
        top = frame(
            column(
                title,
                self._url_bar,
                self._banner,
                self._remark,
                self._trust,
                margins=(PADDING, 4, PADDING, 12),
            ),
            "strip",
        )
        self._editor.setMinimumWidth(360)
        panes = Panes(self._backend.arrangement, self._editor, self._response)
        self.setLayout(column(top, panes, grows=panes))

    def _connect(self) -> None:
        self._response.sending_changed.connect(self._show_sending)
        self._url_bar.send_wanted.connect(self.send)
        self._url_bar.cancel_wanted.connect(self.cancel)
        self._url_bar.command_pasted.connect(lambda text: self._attempt(self._paste(text)))
        self._copy_button.chosen.connect(lambda language: self._attempt(self._copy_as(language)))
        self._draft.edited.connect(self._remark.hide)
        self._save_button.clicked.connect(lambda: tasks.start(self, self.save(), self._banner.report))
        self._draft.edited.connect(self._show_title)
        self._draft.edited.connect(self._typing_pause.start)
        self._typing_pause.timeout.connect(self._refresh_variables)
        self._backend.variables_changed.connect(self._refresh_variables)
        self._backend.refreshed.connect(self._reload)
        self._backend.trust_changed.connect(self._check_trust)

    def _settle_at(self, opened: OpenedRequest) -> None:
        self._draft.ref, self._trail = opened.ref, opened.trail
        self._draft.inherit(Inheritance(opened.inherited_auth, opened.inherited_from))
        self._banner.hide()
        self._show_title()
        self._check_trust()

    def _show_title(self) -> None:
        path = PATH_SEPARATOR.join([*self._trail, self._draft.request.name or _UNTITLED])
        sender = self._draft.other_sender
        self._breadcrumb.setText(f"{path}  ·  sent as {sender}" if sender else path)
        self.changed.emit()

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._remark.report)

    async def _paste(self, text: str) -> None:
        snippet = await self._backend.run(draft_from_snippet, GivesSnippet(snippet=text))
        if await snippets.belongs_here(self, self._draft.request):
            self._adopt(snippet)
            return

        page = RequestPage.new(self._backend, self._backend.place_at(self._trail))
        self.page_made.emit(page)
        page._adopt(snippet)

    def _adopt(self, snippet: SnippetDraft) -> None:
        self._draft.replace(snippets.with_snippet(self._draft.request, snippet.draft))
        self._remark.warn("\n".join(snippet.notes))

    async def _copy_as(self, language: str) -> None:
        self._remark.inform(
            await snippets.copy_as(self._backend, language, self._draft.request, self._draft.ref)
        )

    def _show_sending(self, is_sending: bool) -> None:
        self._url_bar.show_sending(is_sending)
        if is_sending:
            self._remark.hide()
        else:
            self._check_trust()

    def _check_trust(self) -> None:
        if self.isVisible():
            self._trust.check(self._draft.ref, self._runs)

    def _runs(self, script: Script) -> bool:
        """A new request's folder also lists its neighbours' scripts, and an edit replaces a saved one."""
        request = self._draft.request
        above = {PATH_SEPARATOR.join(self._trail[: depth + 1]) for depth in range(len(self._trail))}
        is_inherited = any(place.rpartition(" (")[0] in above for place in script.places)
        return is_inherited or script.source in (request.pre_request_script, request.test_script)

    def _refresh_variables(self) -> None:
        async def describe() -> None:
            arguments = DescribeVariables(
                ref=self._draft.ref, draft=self._draft.request, environment=self._backend.environment_id
            )
            self._draft.variables.learn((await self._backend.run(describe_variables, arguments)).variables)

        # Variables then just have no colour. Send and Save meet the same problem, and report it.
        if self.isVisible():
            tasks.start(self, describe(), lambda _: self._draft.variables.learn(()))

    def _reload(self) -> None:
        """Follow the file, unless there are edits. Those are merged with it when they are saved."""

        async def reload(ref: Ref) -> None:
            base = self._draft.base
            opened = await self._backend.run(open_request, OpenRequest(ref=ref))
            if self._draft.base is base and not self._draft.is_modified:
                self._draft.reset(opened.request)
                self._settle_at(opened)

        if self._draft.ref and self._has_file:
            tasks.start(self, reload(self._draft.ref), self._report_unreadable)

    def _report_unreadable(self, problem: Problem) -> None:
        if problem.code == "not_found":
            self._banner.warn("This request's file was removed or is broken. Save keeps it as a new request.")
        else:
            self._banner.report(problem)
