"""The Query section: the document, with completion and validation, above its variables."""

from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.graphql.loading import SchemaLoader
from sendoff.gui.protocols.json_keys import JsonKeyEditor
from sendoff.gui.widgets.code.formatting import Fault
from sendoff.gui.widgets.code.pane import CodePane
from sendoff.gui.widgets.completion import Words
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, plain_tooltip
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import PADDING, column, labelled, row
from sendoff.gui.widgets.popups import Alternative
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.graphql.completion import completions
from sendoff.model.graphql.validation import flaws_in
from sendoff.model.wording import counted

_LONGEST_EXAMINED = 20_000


class QuerySection(CallSection[GraphqlCall]):
    def __init__(self, face: Face[GraphqlCall], loader: SchemaLoader) -> None:
        super().__init__(face)
        self._loader = loader
        variables = self.draft.variables
        self._query = CodePane(
            "GraphQL query", variables, "query { orders { id } }", "graphql", self.call.query
        )
        self._variables = JsonKeyEditor(face, "query_variables", "GraphQL variables", '{"id": 1}')
        self._name = LineEditor("GraphQL operation", variables, "Needed if there are several")
        self._naming = Fold("Operation name", self._name)
        self._state = ElidedLabel(tone="muted", role="note")
        self._load = Button("Load the schema", kind="link")

        caption = row(
            Label("Query", tone="muted", role="caption"),
            self._state,
            self._load,
            spacing=12,
            grows=self._state,
        )
        layout = column(caption, spacing=4, margins=(PADDING, 8, PADDING, PADDING))
        layout.addWidget(self._query, 5)
        layout.addWidget(labelled("Variables", self._variables), 2)
        layout.addWidget(self._naming)
        self.setLayout(layout)

        self._query.editor.complete_word = self._complete
        self._query.editor.find_fault = self._first_fault
        self._query.edited.connect(lambda text: self.draft.edit(query=text))
        self._name.edited.connect(lambda text: self.draft.edit(operation_name=text))
        self._load.clicked.connect(loader.load)
        loader.changed.connect(self._show_schema)
        self._show_schema()

    def show_draft(self) -> None:
        self._query.show_text(self.call.query)
        self._name.show_text(self.call.operation_name)
        if self.call.operation_name:
            self._naming.unfold()

    def _show_schema(self) -> None:
        loader = self._loader
        if loader.problem:
            self._state.say(loader.problem.message, "bad")
        else:
            self._state.say("Loading the schema…" if loader.is_loading else "", "muted")
        self._state.setToolTip(
            plain_tooltip((loader.problem and f"{loader.problem.message} {loader.problem.hint}") or "")
        )
        self._state.show()  # also when it is empty, to keep the link at the end
        self._load.setText("Reload the schema" if loader.schema else "Load the schema")
        self._query.editor.review()

    def _complete(self, before: str, after: str) -> Words:
        if self._loader.schema is None or len(before) > _LONGEST_EXAMINED:
            return Words("", [])
        begun, choices = completions(self._loader.schema, before, after)
        return Words(begun, [Alternative(it.text, it.text, note=it.detail) for it in choices])

    def _first_fault(self, text: str) -> Fault | None:
        flaws = flaws_in(text, self._loader.schema) if text.strip() and len(text) <= _LONGEST_EXAMINED else []
        if not flaws:
            return None
        more = f" And {counted(len(flaws) - 1, 'more flaw')}." if flaws[1:] else ""
        return Fault(flaws[0].position, f"Line {flaws[0].line}: {flaws[0].message}{more}")
