"""A prompt in the request editor, which makes that the playground."""

from pydantic import TypeAdapter

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.protocols.face import CallSection, Counts, Face, Makers, Talk, mark
from sendoff.gui.protocols.json_keys import text_of_key
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import PADDING, column, fields_abreast, form, labelled
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.numbers import LiveNumber
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model import exact_json
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.llm.answers import Tool, json_in
from sendoff.model.llm.setup import Setup
from sendoff.operations.areas.models import list_models
from sendoff.operations.arguments import Arguments

_FORMATS = {"text": "Text", "json": "JSON", "schema": "JSON that fits a schema"}
_TOOLS = TypeAdapter(tuple[Tool, ...])
_A_TOOL = '[{"name": "get_order", "description": "Finds an order", "parameters": {"type": "object"}}]'
_CODE_HEIGHT = 150


class PromptFace(Face[PromptCall]):
    address_key = "model"
    lacks = ("Headers", "Auth", "Settings")

    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__(draft, backend, talk)
        self.setup = Setup(providers=[])

    @property
    def example_address(self) -> str:
        return "provider/model, or nothing for your default model"

    @property
    def actions(self) -> tuple[str, str]:
        return "Ask", "Stop"

    def addresses(self) -> list[str]:
        setup = self.setup
        known = setup.model, setup.small_model, *setup.prices, *(f"{it.name}/" for it in setup.providers)
        return list(dict.fromkeys(filter(None, known)))

    def sections(self) -> Makers:
        return {"Prompt": lambda: _PromptSection(self).shown(), "Options": lambda: _Options(self).shown()}

    def counts(self) -> Counts:
        return {"Options": mark(self.value.own_keys().keys() - {"model", "system", "prompt"})}


class _PromptSection(CallSection[PromptCall]):
    face: PromptFace

    def __init__(self, face: PromptFace) -> None:
        super().__init__(face)
        set_up = Button("Set one up", kind="link")
        self._banner = Banner((0, 0, 0, 0), set_up)
        self._system = self.code_for("system", "Instructions", "You answer for a shop. Be brief.", "")
        self._prompt = self.code_for("prompt", "Prompt", "Sum up this review: {{review}}", "")
        for editor in (self._system, self._prompt):
            editor.setLineWrapMode(editor.LineWrapMode.WidgetWidth)

        layout = column(self._banner, spacing=PADDING, margins=PADDING)
        layout.addWidget(labelled("Instructions", self._system), 1)
        layout.addWidget(labelled("Prompt", self._prompt), 2)
        self.setLayout(layout)
        set_up.clicked.connect(lambda: face.backend.go_to(screen="models"))

    def showEvent(self, _: object) -> None:
        tasks.start(self, self._read_setup(), self._banner.report)

    def show_draft(self) -> None:
        self._system.show_text(self.call.system)
        self._prompt.show_text(self.call.prompt)

    async def _read_setup(self) -> None:
        self.face.setup = await self.face.backend.run(list_models, Arguments())
        self._banner.hide()
        if not self.face.setup.providers:
            self._banner.inform("No model is set up yet.")


class _Options(CallSection[PromptCall]):
    """What is not valid yet stays in its editor, with the reason, and out of the draft."""

    def __init__(self, face: PromptFace) -> None:
        super().__init__(face)
        self._temperature = LiveNumber("Temperature", "The model's own", most=2, decimals=2)
        self._max_tokens = LiveNumber("Most tokens", "The model's own", least=1)
        self._timeout = LiveNumber("Timeout in ms", "300000")
        self._format = Choice("Response format", (Alternative(*pair) for pair in _FORMATS.items()))
        self._schema = CodeEditor("JSON Schema", self.draft.variables, '{"type": "object"}', "json")
        self._tools = CodeEditor("Tools", self.draft.variables, _A_TOOL, "json")
        self._schema_fault, self._tools_fault = (Label(tone="bad", role="note", wraps=True) for _ in range(2))
        self._lay_out()

        self._temperature.chosen.connect(lambda number: self.draft.edit(temperature=number))
        self._max_tokens.chosen.connect(lambda number: self.draft.edit(max_tokens=number))
        self._timeout.chosen.connect(
            lambda ms: self.draft.edit(settings=self.call.settings.replace(timeout=ms))
        )
        self._format.chosen.connect(self._take_format)
        self._schema.edited.connect(self._take_format)
        self._tools.edited.connect(self._take_tools)

    def show_draft(self) -> None:
        call = self.call
        self._temperature.show_number(call.temperature)
        self._max_tokens.show_number(call.max_tokens)
        self._timeout.show_number(call.settings.timeout)
        has_schema = isinstance(call.response_format, dict)
        self._format.select("schema" if has_schema else str(call.response_format))
        self._schema.show_text(text_of_key(call.response_format) if has_schema else "")
        self._schema.setVisible(has_schema)
        self._tools.show_text(text_of_key([tool.as_written() for tool in call.tools] or None))
        for fault in (self._schema_fault, self._tools_fault):
            fault.hide()

    def _lay_out(self) -> None:
        for editor in (self._schema, self._tools):
            editor.setFixedHeight(_CODE_HEIGHT)
        parts = (
            fields_abreast(self._temperature, self._max_tokens, self._timeout),
            column(labelled("Response format", self._format), self._schema, self._schema_fault, spacing=8),
            column(labelled("Tools", self._tools), self._tools_fault, spacing=8),
            note("The model may ask for a tool. Sendoff shows that, and never calls it."),
        )
        self.setLayout(column(form(*parts)))

    def _take_format(self) -> None:
        wants_schema, schema = self._format.key == "schema", json_in(self._schema.text or "{}")
        self._schema.setVisible(wants_schema)
        if not wants_schema or isinstance(schema, dict):
            self.draft.edit(response_format=schema if wants_schema else self._format.key)
        _complain(
            self._schema_fault, "Write one JSON object." * (wants_schema and not isinstance(schema, dict))
        )

    def _take_tools(self, text: str) -> None:
        try:
            self.draft.edit(tools=_TOOLS.validate_python(exact_json.loads(text.strip() or "[]")))
        except ValueError:
            _complain(
                self._tools_fault, "Write a JSON list of objects with name, description and parameters."
            )
        else:
            _complain(self._tools_fault, "")


def _complain(label: Label, fault: str) -> None:
    label.setText(f"Not taken over yet. {fault}")
    label.setVisible(bool(fault))
