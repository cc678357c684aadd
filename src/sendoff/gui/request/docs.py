"""The Docs section: a name, and Markdown to read or to edit."""

from sendoff.gui.look import theme
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.request.sections import Section
from sendoff.gui.widgets.controls import Button, Label, text_field
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, labelled, row
from sendoff.gui.widgets.markdown import MarkdownView
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.documents import Request


class DocsSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting]) -> None:
        super().__init__(draft)
        is_request = isinstance(draft.value, Request)
        self._key = "description" if is_request else "docs"
        self._name = text_field("Request name", "Create order")
        self._source = self.code_for(self._key, "Description", "What it is for, in Markdown", "markdown")
        self._rendered = MarkdownView("Docs")
        write = Button("Write docs")
        self._empty = Placeholder("book-open", "No docs yet", "Say what it is for, in Markdown.", write)
        self._switch = Switch(self._rendered, self._source, self._empty)
        self._toggle = Button("Edit", kind="link")
        self._toggle.setFont(theme.text_font(12))
        self._toggle.setCheckable(True)

        name_field = labelled("Name", self._name)
        title = row(Label("Description", tone="muted", role="caption"), STRETCH, self._toggle)
        text = column(title, self._switch, spacing=6, grows=self._switch)
        self.setLayout(column(name_field, text, spacing=PADDING, margins=PADDING, grows=text))
        name_field.setVisible(is_request)

        self._name.textEdited.connect(lambda name: draft.edit(name=name.strip() or draft.base.name))
        write.clicked.connect(self._toggle.toggle)
        self._toggle.toggled.connect(self._show_text)
        self._toggle.toggled.connect(lambda is_editing: is_editing and self._source.setFocus())

    def show_draft(self) -> None:
        self._name.setText(self.draft.value.name)
        self._show_text()

    def _show_text(self) -> None:
        text: str = getattr(self.draft.value, self._key)
        is_editing = self._toggle.isChecked()
        self._toggle.setText("Preview" if is_editing else "Edit")
        if is_editing:
            self._source.show_text(text)
            self._switch.show_only(self._source)
        else:
            self._rendered.show_markdown(text)
            self._switch.show_only(self._rendered if text.strip() else self._empty)
