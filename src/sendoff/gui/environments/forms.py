"""Small forms in dialogs. What is refused is asked again, with all that was typed."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeVar

from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import IconButton, Tick, text_field
from sendoff.gui.widgets.layouts import frame, labelled, row, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.model.errors import Problem, SendoffError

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
        answers = Answers({title: field.text for title, field in self.fields.items()}, dict(self.ticks))
        problem = None
        while True:
            answers = await self._ask(parent, answers, problem)
            try:
                return await keep(answers)
            except SendoffError as error:
                problem = error.problem

    async def _ask(self, parent: QWidget, start: Answers, problem: Problem | None) -> Answers:
        fields = {title: _line(title, field, start.texts[title]) for title, field in self.fields.items()}
        ticks = {title: Tick(title) for title in self.ticks}
        content: list[QWidget] = [labelled(title, _with_reveal(line)) for title, line in fields.items()]
        for title, tick in ticks.items():
            tick.setChecked(start.ticks[title])
        if ticks:
            content.append(frame(row(*map(ticked, ticks.values()), spacing=8)))
        if problem:
            content.insert(0, _complaint(problem))

        dialog = Dialog(parent, self.title, self.message, [CANCEL, Option(self.action, "primary")], content)
        first = next(iter(fields.values()))
        first.setFocus()
        first.selectAll()
        await dialog.choice()
        return Answers(
            {title: line.text().strip("\r\n") for title, line in fields.items()},
            {title: tick.isChecked() for title, tick in ticks.items()},
        )


def _line(title: str, field: Field, text: str) -> QLineEdit:
    line = text_field(title, field.example, text)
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


def _complaint(problem: Problem) -> QWidget:
    banner = Banner(margins=(0, 0, 0, 0))
    holder = frame(row(banner))  # without a parent, it would show as a window of its own
    banner.report(problem)
    return holder
