"""A request beside its response."""

import re
from collections.abc import Hashable
from typing import Self

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.editing.page import NOTICE_MARGINS
from sendoff.gui.panes import Panes
from sendoff.gui.protocols.choices import PROTOCOLS
from sendoff.gui.request import snippets
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.editor import RequestEditor
from sendoff.gui.request.inheriting_page import InheritingPage
from sendoff.gui.request.keeping import Keeper
from sendoff.gui.request.naming import ask_name_and_place
from sendoff.gui.request.url_bar import UrlBar
from sendoff.gui.response.live import LiveResponse
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.documents import Request
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.editing import (
    AddDraft,
    OpenedRequest,
    OpenRequest,
    SaveDraft,
    add_draft,
    open_request,
    save_draft,
)
from sendoff.operations.areas.folders import OpenFolder, open_folder
from sendoff.operations.areas.history import NamesEntry
from sendoff.operations.areas.sending import SendDraft
from sendoff.operations.areas.snippets import (
    GivesSnippet,
    SnippetDraft,
    draft_from_history,
    draft_from_snippet,
)
from sendoff.operations.inheritance import Inheritance

_UNTITLED = "Untitled"
_AROUND_HOST_AND_PATH = re.compile(r"^(?:\w+://)?(?:[^/?]*@)?|\?.*")
_NARROWEST_EDITOR = 340


class RequestPage(InheritingPage[Request]):
    draft: RequestDraft

    def __init__(self, backend: Backend, draft: RequestDraft) -> None:
        super().__init__(backend, draft, "request")
        self._breadcrumb = ElidedLabel(tone="muted", role="note")
        self._copy_button = snippets.copy_button()
        self._remark = Banner(NOTICE_MARGINS)
        self._editor = RequestEditor(draft, backend, can_talk=True)
        self._url_bar = UrlBar(draft, self._editor)
        self._response = LiveResponse(backend)
        self._keeper = Keeper(draft, backend)
        self._followed: Ref | None = None

        self._lay_out()
        self._connect()
        self._show_place()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        ref = destination.ref
        if ref and ref.history_id:
            page = await cls.open(backend, Destination(screen="new request"))
            page._adopt(await backend.run(draft_from_history, NamesEntry(history_id=ref.history_id)))
            return page

        if ref and ref.endpoint:
            from sendoff.operations.areas.apis import DraftEndpoint, draft_endpoint  # the app starts without

            made = await backend.run(draft_endpoint, DraftEndpoint(ref=ref))
            page = await cls.open(backend, Destination(screen="new request", ref=made.place))
            page.draft.replace(made.request)
            page._editor.show_what_matters()
            return page

        if destination.screen == "new request" or ref is None:
            place = next((known.ref for known in backend.places() if known.ref == ref), None)
            blank = PROTOCOLS[destination.protocol].blank() if destination.protocol else Request(url="")
            return cls(backend, RequestDraft(blank, place, await _passed_on_by(backend, place)))

        opened = await backend.run(open_request, OpenRequest(ref=ref))
        draft = RequestDraft(opened.request, opened.ref, opened.inherited)
        draft.count_examples(opened.examples)
        return cls(backend, draft)

    @property
    def file_ref(self) -> Ref | None:
        return self.draft.saved_ref

    @property
    def destination(self) -> Destination:
        return Destination(screen="item" if self.file_ref else "new request", ref=self.draft.ref)

    @property
    def key(self) -> Hashable:
        return self.destination if self.file_ref else self

    @property
    def caption(self) -> Caption:
        request = self.draft.value
        title = request.name or _AROUND_HOST_AND_PATH.sub("", request.address) or _UNTITLED
        return Caption(title, method=request.label, is_unsaved=self.draft.is_modified)

    def send(self) -> None:
        """Over a connection that is open, it sends the message that is being edited."""
        if self._editor.talk.is_open and self.draft.value.protocol in ("websocket", "grpc"):
            self._editor.talk.message_wanted.emit()
        else:
            self._send_anew()

    def _send_anew(self) -> None:
        """Without its file, as on another branch, it still inherits from the folder that it was in."""
        draft = self.draft
        self._response.send(
            SendDraft(
                draft=draft.value,
                base=draft.base,
                sender=draft.other_sender,
                ref=(self.is_file_gone and self._place) or draft.ref,
                environment=self.backend.environment_id,
            )
        )

    def cancel(self) -> None:
        self._response.cancel()

    def focus_address(self) -> None:
        self._url_bar.focus_address()

    def show_section(self, title: str) -> None:
        self._editor.bring_forward(title)

    async def read(self, ref: Ref) -> Request:
        return self._take_in(await self.backend.run(open_request, OpenRequest(ref=ref)))

    async def write(self, ref: Ref, base: Request, edited: Request) -> Request:
        return self._take_in(await self.backend.run(save_draft, SaveDraft(ref=ref, base=base, draft=edited)))

    async def store(self) -> None:
        if self.file_ref is None:
            return await self._add()

        await self.credentials.ask_before_saving()
        try:
            await super().store()
        except SendoffError as error:
            if error.problem.code != "not_found":
                raise
            await self._add()  # its file is gone, and the draft is all that is left

    async def _add(self) -> None:
        draft = self.draft
        name, parent = await ask_name_and_place(self, self.backend, draft.value.name, self._place)
        draft.ref = parent
        draft.replace(draft.value.replace(name=name))
        await self.credentials.ask_before_saving(is_new=True)

        sent = draft.value
        added = await self.backend.run(add_draft, AddDraft(parent=parent, draft=sent, base=draft.base))
        draft.ref = added.ref
        draft.mark_saved(sent, self._take_in(added))

    @property
    def _place(self) -> Ref | None:
        """Its collection or folder."""
        if self.file_ref is None:
            return self.draft.ref
        place = self.backend.place_at(self.draft.inherited.trail)
        return place.ref if place else None

    def _take_in(self, opened: OpenedRequest) -> Request:
        """All but the request itself, which may have to wait for the person's word."""
        self.draft.inherit(opened.inherited)
        self.draft.count_examples(opened.examples)
        return opened.request

    def _lay_out(self) -> None:
        title = row(self._breadcrumb, self._copy_button, self.save_button, spacing=8, margins=(0, 0, 0, 4))
        notices = (self.notices, self._remark, self.trust)
        top = frame(column(title, self._url_bar, *notices, margins=(PADDING, 4, PADDING, 12)), "strip")
        editing = frame(column(self._editor, self.credentials, grows=self._editor))
        editing.setMinimumWidth(_NARROWEST_EDITOR)
        panes = Panes(self.backend.arrangement, editing, self._response)
        self.setLayout(column(top, panes, grows=panes))

    def _connect(self) -> None:
        self._url_bar.send_wanted.connect(self._send_anew)
        self._url_bar.cancel_wanted.connect(self.cancel)
        self._url_bar.command_pasted.connect(lambda text: self._attempt(self._paste(text)))
        self._copy_button.chosen.connect(lambda language: self._attempt(self._copy_as(language)))

        self._response.sending_changed.connect(self._show_sending)
        self._response.conversation_changed.connect(self._editor.talk.follow)
        self._response.check_wanted.connect(self._keeper.add_check)
        self._response.extract_wanted.connect(self._keeper.add_extract)
        self._response.example_wanted.connect(
            lambda history_id: self._attempt(self._keep_example(history_id))
        )
        self._response.sending_changed.connect(self._keeper.note_sending)
        self._keeper.kept.connect(self._editor.bring_forward)

        self.draft.edited.connect(self._remark.hide)
        self.draft.inheritance_changed.connect(self._show_place)
        self.changed.connect(self._show_place)
        self.backend.refreshed.connect(self._follow_place)

    def _show_place(self) -> None:
        draft = self.draft
        path = PATH_SEPARATOR.join([*draft.inherited.trail, draft.value.name or _UNTITLED])
        self._breadcrumb.setText(f"{path}  ·  sent as {draft.other_sender}" if draft.other_sender else path)
        self._copy_button.setHidden(draft.value.protocol not in ("http", "graphql"))
        if self.file_ref and self.file_ref != self._followed:
            self._followed = self.file_ref
            self._response.follow(self.file_ref)

    def _follow_place(self) -> None:
        """A request without a file still inherits from the folder that it was begun in."""

        async def follow(place: Ref) -> None:
            self.draft.inherit(await _passed_on_by(self.backend, place))

        place = None if self.file_ref else self.draft.ref
        if place and any(known.ref == place for known in self.backend.places()):
            self._attempt(follow(place))
        elif place:
            self.draft.ref = None
            self.draft.inherit(Inheritance())
            self.changed.emit()
            self._remark.warn(f"The {place.kind} that it was begun in is gone, so it inherits nothing now.")

    def _show_sending(self, is_sending: bool) -> None:
        self._url_bar.show_sending(is_sending)
        if is_sending:
            self._remark.hide()
        else:
            self.check_trust()

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._remark.report)

    async def _paste(self, text: str) -> None:
        snippet = await self.backend.run(draft_from_snippet, GivesSnippet(snippet=text))
        if await snippets.belongs_here(self, self.draft.value):
            self._adopt(snippet)
            return

        page = await RequestPage.open(self.backend, Destination(screen="new request", ref=self._place))
        self.page_made.emit(page)
        page._adopt(snippet)

    def _adopt(self, snippet: SnippetDraft) -> None:
        self.draft.replace(snippets.with_snippet(self.draft.value, snippet.draft))
        self._editor.show_what_matters()
        self._remark.warn("\n".join(snippet.notes))

    async def _copy_as(self, language: str) -> None:
        self._remark.inform(await snippets.copy_as(self.backend, language, self.draft.value, self.draft.ref))

    async def _keep_example(self, history_id: str) -> None:
        if self.file_ref is None:
            await self.save()
        await self._keeper.add_example(history_id)


async def _passed_on_by(backend: Backend, place: Ref | None) -> Inheritance:
    return (await backend.run(open_folder, OpenFolder(ref=place))).passed_on if place else Inheritance()
