"""A step that sends a request, in the usual request editor."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.designer.control_form import until_fields
from sendoff.gui.designer.fields import explained, line_field
from sendoff.gui.designer.step_draft import StepDraft
from sendoff.gui.request.credentials import CredentialOffer
from sendoff.gui.request.editor import RequestEditor
from sendoff.gui.request.snippets import with_snippet
from sendoff.gui.request.url_bar import UrlBar
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, frame, row
from sendoff.model.flows.steps import WaitStep
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.snippets import GivesSnippet, draft_from_snippet


class _StepUrlBar(UrlBar):
    def __init__(self, draft: StepDraft, editor: RequestEditor) -> None:
        self._step = draft
        super().__init__(draft.request, editor)
        self._button.become("Run", "plain", Command.RUN_STEP.tooltip)
        self._button.setAccessibleName("Send this step")
        self._button.setFixedWidth(60)
        self._address.submitted.disconnect(self.send_wanted)
        draft.reviewed.connect(self._show_example)

    def _show_action(self) -> None:
        """It says Run, whatever the protocol."""

    def _show_example(self) -> None:
        is_http = self._draft.value.protocol == "http"
        example = "{{baseUrl}}/orders" if is_http else self._editor.face.example_address
        self._address.setPlaceholderText(self._step.saved.url if self._step.saved else example)


class RequestForm(QWidget):
    run_wanted = Signal()

    def __init__(self, draft: StepDraft) -> None:
        super().__init__()
        self._draft = draft
        editor = RequestEditor(draft.request, draft.backend, without=("Examples", "Docs"))
        self.address = _StepUrlBar(draft, editor)
        credentials = CredentialOffer(draft.request, draft.backend)

        above = [self._saved_request()] if draft.written("request") else []
        below = until_fields(draft) if isinstance(draft.step, WaitStep) else []
        top = column(*above, self.address, *below, spacing=12, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(top, editor, credentials, grows=editor))

        self.address.send_wanted.connect(self.run_wanted)
        self.address.command_pasted.connect(self._paste)
        draft.reviewed.connect(credentials.check)

    def _saved_request(self) -> QWidget:
        draft, backend = self._draft, self._draft.backend

        def paths() -> list[str]:
            return [PATH_SEPARATOR.join(trail) for item, trail in backend.items() if item.ref.request_id]

        name = line_field(
            "Saved request",
            draft.variables,
            draft.written("request"),
            lambda text: draft.edit({"request": text}),
            usual=paths,
        )
        link = Button("Open", tooltip="Open the saved request")
        link.clicked.connect(self._open_saved)
        fields = frame(row(name, column(STRETCH, link), spacing=8, grows=name))
        return explained(fields, "What you fill in below is laid over it, for this step only.")

    def _open_saved(self) -> None:
        if saved := self._draft.saved:
            self._draft.backend.go_to(saved.ref)

    def _paste(self, text: str) -> None:
        async def adopt() -> None:
            snippet = await self._draft.backend.run(draft_from_snippet, GivesSnippet(snippet=text))
            self._draft.request.replace(with_snippet(self._draft.request.value, snippet.draft))
            if snippet.notes:
                self._draft.backend.remark(" ".join(snippet.notes))

        dialogs.attempt(self, adopt())
