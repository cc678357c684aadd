"""The response's body."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.widgets.controls import ElidedLabel, IconButton
from sendoff.gui.widgets.layouts import Switch, column, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model import exact_json
from sendoff.model.results import Exchange
from sendoff.model.wording import size_text

_SAVE_HINT = "`sendoff send -o FILE` saves all its bytes."
_LONGEST_INDENTED_UNASKED = 1_000_000
"""Parsing JSON holds the interpreter lock, so a long body would stall the window even from another thread."""


class BodyView(QWidget):
    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        self._engine = engine
        self._exchange: Exchange | None = None

        self._style = Choice(
            "Body layout", (Alternative("pretty", "Pretty"), Alternative("raw", "Raw")), "quiet"
        )
        self._remark = ElidedLabel(tone="muted", role="note")
        self._remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._viewer = TextViewer("Response body")
        copy = IconButton("copy", "Copy the body as it arrived")
        tools = row(self._style, self._remark, copy, spacing=8, margins=(8, 4, 8, 4))

        self._text = frame(column(tools, self._viewer))
        self._no_text = Placeholder()
        self._switch = Switch(self._text, self._no_text)
        self.setLayout(column(self._switch))

        self._style.chosen.connect(self._show_text)
        self._viewer.portion_shown.connect(self._show_remark)
        copy.clicked.connect(self._copy)

    def show_exchange(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._style.select("pretty" if len(exchange.body) <= _LONGEST_INDENTED_UNASKED else "raw")
        self._style.setVisible(exchange.body_state == "complete")
        self._viewer.show_text("")
        self._switch.show_only(self._text if exchange.body else self._no_text)
        if exchange.body:
            self._show_text()
        elif exchange.body_state == "binary":
            self._no_text.say(
                "file", f"The body is {size_text(exchange.body_bytes)}, and is not text", _SAVE_HINT
            )
        else:
            self._no_text.say("file-dotted", "The response has no body")

    def _show_text(self) -> None:
        if self._exchange is None:
            return
        if self._style.key == "pretty":
            dialogs.attempt(self, self._show_indented(self._exchange))
        else:
            self._viewer.show_text(self._exchange.body, _language_of(self._exchange))

    async def _show_indented(self, exchange: Exchange) -> None:
        indented = await self._engine.compute(lambda: _indented_if_json(exchange.body))
        if exchange is not self._exchange or self._style.key != "pretty":
            return
        if indented is None:
            self._style.hide()
            self._viewer.show_text(exchange.body, _language_of(exchange))
        else:
            self._viewer.show_text(indented, "json")

    def _show_remark(self) -> None:
        if self._exchange and self._exchange.body_state == "cut":
            self._remark.setText(f"Only the start of this body is kept. {_SAVE_HINT}")
        else:
            self._remark.setText("" if self._viewer.is_whole else "More is shown as you scroll.")
        self._remark.setToolTip(self._remark.text())

    def _copy(self) -> None:
        if self._exchange:
            QGuiApplication.clipboard().setText(self._exchange.body)


def _indented_if_json(body: str) -> str | None:
    try:
        exact_json.loads(body)
    except ValueError:
        return None
    return exact_json.indent(body)


def _language_of(exchange: Exchange) -> str:
    declared = "".join(header.value for header in exchange.headers if header.name.lower() == "content-type")
    return next((name for name in ("json", "html", "xml", "javascript") if name in declared.lower()), "")
