"""A model's answer as text, with its tokens, cost and times."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sendoff.gui.widgets.controls import ElidedLabel
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.model import exact_json
from sendoff.model.llm.answers import Answer, answer_in
from sendoff.model.results import Exchange

_FIGURES = ("Tokens in", "Tokens out", "Cost", "First token")
_LONGEST = 200_000  # Qt lays a whole text out at once. Body shows the rest.


class AnswerView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figures = {name: Figure("strong") for name in _FIGURES}
        self._tiles = frame(row(*self._figures.values(), spacing=8))
        self._source = ElidedLabel(tone="muted", role="note")
        self._text = QPlainTextEdit(readOnly=True, undoRedoEnabled=False)
        self._text.setAccessibleName("Answer")
        self._text.setProperty("role", "code")
        self._text.document().setDocumentMargin(8)
        self.setLayout(
            column(self._tiles, self._source, self._text, spacing=8, margins=PADDING, grows=self._text)
        )

    def begin(self, remark: str) -> None:
        self._tiles.hide()
        self._source.say(remark, "accent")
        self._text.clear()

    def remark(self, text: str) -> None:
        self._source.say(text, "muted")

    def add(self, text: str) -> None:
        """It follows the end only for a reader who is there."""
        bar, end = self._text.verticalScrollBar(), QTextCursor(self._text.document())
        was_at_end = bar.value() == bar.maximum()
        end.movePosition(QTextCursor.MoveOperation.End)
        end.insertText(text[: max(_LONGEST - end.position(), 0)])
        if was_at_end:
            bar.setValue(bar.maximum())

    def show_exchange(self, exchange: Exchange) -> None:
        if answer := answer_in(exchange):
            self._tiles.show()
            for name, figure in self._figures.items():
                figure.say(name, answer.figures[name])
            self.remark(f"AI answer by {answer.model}")
            self._text.setPlainText(_written_out(answer)[:_LONGEST])


def _written_out(answer: Answer) -> str:
    calls = (f"Calls {it.name} with {exact_json.text_of(it.arguments)}" for it in answer.tool_calls)
    return "\n\n".join(filter(None, (answer.text, *calls)))
