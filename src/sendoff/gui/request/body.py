"""The Body section: an editor for each kind of body."""

from contextlib import suppress
from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.entries import BulkEditableTable, Wording, filled
from sendoff.gui.request.parts import parts_table
from sendoff.gui.request.sections import Section, note
from sendoff.gui.widgets.code.pane import CodePane
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, column, form, frame, labelled, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.paths import browse_button
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model import exact_json
from sendoff.model.bodies import FileBody, FormBody, GraphqlBody, MultipartBody, TextBody, TextKind, text_body
from sendoff.model.calls.converting import in_place_of
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.documents import Request
from sendoff.model.revisions import is_same

AnyBody = TextBody | FormBody | MultipartBody | FileBody | GraphqlBody

_TITLES = {
    "none": "No body",
    "json": "JSON",
    "form": "Form",
    "multipart": "Multipart form",
    "graphql": "GraphQL",
    "file": "File",
    "text": "Text",
    "xml": "XML",
    "html": "HTML",
    "javascript": "JavaScript",
}
_EMPTY_BODIES: dict[str, AnyBody] = {
    "form": FormBody(type="form"),
    "multipart": MultipartBody(type="multipart"),
    "graphql": GraphqlBody(type="graphql"),
    "file": FileBody(type="file"),
    **{kind: TextBody(type=kind) for kind in get_args(TextKind)},
}
_EXAMPLES = {"json": '{"id": 1}', "graphql": "query { orders { id } }", "xml": '<order id="1"/>'}
_MARGINS = (PADDING, 0, PADDING, PADDING)


def _body_of(request: Request) -> AnyBody | None:
    """A file's short spellings, `json:` and a bare `body:`, are edited as text."""
    if request.json_body is not None:
        return TextBody(type="json", text=exact_json.indent(exact_json.dumps(request.json_body)))
    return text_body(request.body) if isinstance(request.body, str) else request.body


def _only_body(request: Request) -> Request:
    return Request(url="").replace(body=request.body, json_body=request.json_body)


def _spelled_like(original: Request, body: AnyBody | None) -> dict[str, object]:
    """The keys that hold `body`, in the spelling that `original` used for as long as that can express it."""
    if isinstance(body, TextBody):
        if original.json_body is not None and body.type == "json":
            with suppress(ValueError):
                if (data := exact_json.loads(body.text)) is not None:
                    return {"body": None, "json_body": data}
        if isinstance(original.body, str) and text_body(body.text) == body:
            return {"body": body.text, "json_body": None}
    return {"body": body, "json_body": None}


class BodySection(Section[Request]):
    def __init__(self, draft: RequestDraft, root: Path) -> None:
        super().__init__(draft)
        self._root = root
        self._body: AnyBody | None = None
        self._shown: Request | None = None
        self._set_aside: dict[str, AnyBody] = {}
        self._kind = Choice("Body type", (Alternative(key, title) for key, title in _TITLES.items()), "quiet")
        self._editor = Slot()
        self.setLayout(
            column(row(self._kind, STRETCH, margins=(8, 4, 8, 4)), self._editor, grows=self._editor)
        )
        self._kind.chosen.connect(self._switch)

    def show_draft(self) -> None:
        if self._shown and is_same(self._shown, _only_body(self.draft.value)):
            return  # a new editor would lose the caret, and what can be undone

        self._shown = _only_body(self.draft.value)
        self._body = _body_of(self.draft.value)
        self._kind.select(self._body.type if self._body else "none")
        self._editor.put(self._editor_for(self._body))

    def _switch(self, kind: str) -> None:
        """Text carries over between kinds of text. Any other body comes back if the person does."""
        old = self._body
        if old:
            self._set_aside[old.type] = old
        new = self._set_aside.get(kind) or _EMPTY_BODIES.get(kind)
        if isinstance(old, TextBody) and isinstance(new, TextBody):
            new = new.replace(text=old.text)
        self._set(new)
        self._editor.put(self._editor_for(new))

    def _set(self, body: AnyBody | None) -> None:
        self._body = body
        self.draft.edit(**_spelled_like(self.draft.base, body))
        self._shown = _only_body(self.draft.value)

    def _change(self, **changes: object) -> None:
        self._set(self._body and self._body.replace(**changes))

    def _editor_for(self, body: AnyBody | None) -> QWidget:
        match body:
            case TextBody():
                return frame(
                    column(self._code("text", "Request body", body.text, body.type), margins=_MARGINS)
                )
            case FormBody():
                return self._form_editor(body)
            case MultipartBody():
                return self._multipart_editor(body)
            case FileBody():
                return self._file_editor(body)
            case GraphqlBody():
                return self._graphql_editor(body)
            case None:
                return Placeholder(
                    "file-dotted", "This request has no body", "Choose a type above to add one."
                )

    def _form_editor(self, body: FormBody) -> QWidget:
        table = BulkEditableTable(self.draft.variables, Wording("field"), "Sent URL-encoded")
        table.show_values(body.fields)
        table.edited.connect(lambda fields: self._change(fields=filled(fields)))
        return form(table, margins=_MARGINS)

    def _multipart_editor(self, body: MultipartBody) -> QWidget:
        table = parts_table(self.draft.variables, self._root)
        table.show_values(body.parts)
        table.edited.connect(lambda parts: self._change(parts=parts))
        return form(table, margins=_MARGINS)

    def _file_editor(self, body: FileBody) -> QWidget:
        path = self._line("path", "File to send", body.path, "fixtures/photo.png")
        field = frame(row(path, browse_button(path, self._root), spacing=4))
        return form(field, note("The path starts at the workspace's folder."), margins=_MARGINS)

    def _graphql_editor(self, body: GraphqlBody) -> QWidget:
        query = labelled("Query", self._code("query", "GraphQL query", body.query, "graphql"))
        variables = self._code("variables", "GraphQL variables", body.variables, "json")
        name = self._line(
            "operation_name", "GraphQL operation", body.operation_name, "Needed if there are several"
        )
        naming = Fold("Operation name", name)
        if body.operation_name:
            naming.unfold()
        layout = column(spacing=4, margins=_MARGINS)
        layout.addWidget(query, 2)
        layout.addWidget(labelled("Variables", variables), 1)
        layout.addWidget(naming)
        richer = Button("Make it a GraphQL operation, with completion from the schema", kind="link")
        richer.clicked.connect(lambda: self.draft.replace(in_place_of(self.draft.value, GraphqlCall())))
        layout.addLayout(row(richer, STRETCH))
        return frame(layout)

    def _code(self, key: str, name: str, text: str, language: str) -> CodePane:
        editor = CodePane(name, self.draft.variables, _EXAMPLES.get(language, ""), language, text)
        editor.edited.connect(lambda typed: self._change(**{key: typed}))
        return editor

    def _line(self, key: str, name: str, text: str, example: str) -> LineEditor:
        editor = LineEditor(name, self.draft.variables, example)
        editor.show_text(text)
        editor.edited.connect(lambda typed: self._change(**{key: typed}))
        return editor
