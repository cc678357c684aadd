"""Small forms in dialogs. What is refused is asked again, with all that was typed."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeVar

from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import IconButton, Tick, text_field
from sendoff.gui.widgets.layouts import column, frame, labelled, row, ticked

T = TypeVar("T")


class Field(NamedTuple):
    text: str = ""
    example: str = ""
    is_hidden: bool = False


class Answers(NamedTuple):
    """Both by title."""

    texts: dict[str, str]
    ticks: dict[str, bool]


class Form(NamedTuple):
    title: str
    message: str
    action: str
    fields: Mapping[str, Field]
    """By title. The first takes the caret."""

    ticks: Mapping[str, bool] = {}

    async def submit(self, parent: QWidget, keep: Callable[[Answers], Awaitable[T]]) -> T:
        fields = {title: _line(title, field) for title, field in self.fields.items()}
        ticks = {title: Tick(title) for title in self.ticks}
        parts = [labelled(title, _with_reveal(line)) for title, line in fields.items()]
        for title, tick in ticks.items():
            tick.setChecked(self.ticks[title])
        if ticks:
            parts.append(frame(row(*map(ticked, ticks.values()), spacing=8)))

        content, first = frame(column(*parts, spacing=12)), next(iter(fields.values()))
        content.setFocusProxy(first)
        first.selectAll()

        async def take(_: Option) -> T:
            texts = {title: line.text().strip("\r\n") for title, line in fields.items()}
            return await keep(Answers(texts, {title: tick.isChecked() for title, tick in ticks.items()}))

        options = [Option(self.action, "primary")]
        return await until_done(parent, self.title, self.message, options, content, take)


def _line(title: str, field: Field) -> QLineEdit:
    line = text_field(title, field.example, field.text)
    if field.is_hidden:
        line.setEchoMode(QLineEdit.EchoMode.Password)
    return line


def _with_reveal(line: QLineEdit) -> QWidget:
    modes = QLineEdit.EchoMode
    if line.echoMode() == modes.Normal:
        return line
    reveal = IconButton("eye", "Show what is typed", size=32)
    reveal.setCheckable(True)
    reveal.toggled.connect(lambda is_shown: line.setEchoMode(modes.Normal if is_shown else modes.Password))
    return frame(row(line, reveal, spacing=4))
