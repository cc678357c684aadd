"""The dialog that makes or changes a capture rule. It shows only the fields of the chosen action."""

from typing import get_args

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.request.entries import Wording, entry_table
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import abreast, captioned, form, labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.capture import Colour
from sendoff.model.capture_rules import CHANGES_TRAFFIC, KEYS_OF, Action, Rule, ShownRule, rule_from
from sendoff.model.entries import entries_of
from sendoff.operations.areas.capture_rules import ManagesRules, debugger_rules

_ACTIONS: dict[Action, str] = {
    "answer": "Answer it",
    "modify": "Modify it",
    "redirect": "Redirect it",
    "fail": "Drop the connection",
    "highlight": "Highlight it",
    "hide": "Filter it out",
    "only": "Capture only this",
}
_TEXTS = {
    "name": ("Name", "By default, what it does"),
    "host": ("Host", "*.example.com"),
    "url": ("URL contains", "/orders/*/items"),
    "method": ("Method", "Any"),
    "program": ("Program", "Any"),
    "when": ("Condition", "status >= 500"),
    "to": ("Redirect to", "http://localhost:3000"),
    "status": ("Response's status", "503"),
    "delay_ms": ("Delay in milliseconds", "0"),
}
_NUMBERS = ("status", "delay_ms")
_SIZE = (600, 440)
_BODY_HEIGHT = 96


async def fill_in(parent: QWidget, backend: Backend, shown: ShownRule | None = None, host: str = "") -> None:
    fields = _RuleForm(shown.rule if shown else Rule(action="answer", host=host))

    async def save(_: Option) -> None:
        given = {"action": "replace", "id": shown.id} if shown else {"action": "add"}
        await backend.run(
            debugger_rules,
            ManagesRules.model_validate(given | {"rule": rule_from(fields.typed()), "confirm": True}),
        )

    message = "A field that is left empty matches everything."
    if shown and shown.author == "agent":
        message = (
            "An agent made it, so it cannot take a credential elsewhere. Saving it here lifts that limit."
        )
    title = "Edit the rule" if shown else "New rule"
    await until_done(parent.window(), title, message, [Option("Save", "primary")], fields.area, save)


class _RuleForm:
    def __init__(self, rule: Rule) -> None:
        self._action = Choice("Action", (Alternative(key, title) for key, title in _ACTIONS.items()))
        self._colour = Choice("Colour", (Alternative(it, it.capitalize()) for it in get_args(Colour)))
        self._cors = Tick("Answer preflights, and allow any page to read it (CORS)")
        self._texts = {key: _field(key, str(getattr(rule, key) or "")) for key in _TEXTS}
        variables = Variables(self._action)
        self._tables = {
            "request_headers": entry_table(
                variables, Wording("request header", "X-Debug", "empty removes it"), has_tick=False
            ),
            "headers": entry_table(
                variables, Wording("response header", "Retry-After", "empty removes it"), has_tick=False
            ),
        }
        self._bodies = {
            "request_body": CodeEditor("Request's body", variables, "As it is"),
            "body": CodeEditor("Response's body", variables, '{"error": "unavailable"}'),
        }
        self._was_empty = {key for key in self._bodies if getattr(rule, key) == ""}

        self._action.select(rule.action)
        self._colour.select(rule.color or "orange")
        self._cors.setChecked(rule.cors)
        for key, table in self._tables.items():
            table.show_values(entries_of(getattr(rule, key)))
        for key, editor in self._bodies.items():
            editor.show_text(getattr(rule, key) or "")
            editor.setFixedHeight(_BODY_HEIGHT)
        self._lay_out()
        self._action.chosen.connect(lambda _: self._show_fields())
        self._show_fields()

    def typed(self) -> dict[str, object]:
        values: dict[str, object] = {key: field.text().strip() or None for key, field in self._texts.items()}
        values |= {
            key: {it.name: it.value for it in table.values if it.name} for key, table in self._tables.items()
        }
        values |= {
            key: it.text or ("" if key in self._was_empty else None) for key, it in self._bodies.items()
        }
        values |= {"action": self._action.key, "color": self._colour.key, "cors": self._cors.isChecked()}
        return {key: value for key, value in values.items() if value is not None and self._applies(key)}

    def _applies(self, key: str) -> bool:
        action = next(action for action in _ACTIONS if action == self._action.key)
        return key not in self._parts or key in KEYS_OF[action]

    def _lay_out(self) -> None:
        named = {key: captioned(field) for key, field in (self._texts | self._bodies).items()}
        self._parts: dict[str, QWidget] = {
            "color": labelled("Colour", self._colour),
            **{key: named[key] for key in ("to", "status", "delay_ms", "body", "request_body")},
            "headers": labelled("Response's headers", self._tables["headers"]),
            "request_headers": labelled("Request's headers", self._tables["request_headers"]),
            "cors": ticked(self._cors),
        }
        self.area = form(
            abreast(labelled("Action", self._action), named["name"]),
            abreast(named["host"], named["url"]),
            abreast(named["method"], named["program"], named["when"]),
            abreast(*(self._parts[key] for key in ("color", "to", "status", "delay_ms"))),
            *(self._parts[key] for key in ("body", "headers", "request_body", "request_headers", "cors")),
            margins=(0, 0, 4, 0),
        )
        self.area.setFixedSize(*_SIZE)
        self.area.setFocusProxy(self._action)

    def _show_fields(self) -> None:
        is_early = self._action.key in CHANGES_TRAFFIC  # before there is a response to go by
        self._texts["when"].setPlaceholderText("method != GET" if is_early else _TEXTS["when"][1])
        for key, part in self._parts.items():
            part.setVisible(self._applies(key))


def _field(key: str, text: str) -> QLineEdit:
    field = text_field(*_TEXTS[key], text)
    if key in _NUMBERS:
        field.setValidator(QIntValidator(0, 999_999, field))
    return field
