"""Questions for the person. Each is awaited, and raises `CancelledError` when it is dismissed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QToolButton, QWidget

from sendoff.gui import tasks
from sendoff.gui.look import theme
from sendoff.gui.tasks import CancelledError, Pending, Task
from sendoff.gui.widgets.controls import Button, ButtonKind, Label, text_field
from sendoff.gui.widgets.layouts import STRETCH, column, labelled, row
from sendoff.model.caller import Question
from sendoff.model.errors import Problem

_WIDTH = 460
_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list",
}


class Option(NamedTuple):
    title: str
    kind: ButtonKind = "plain"


CANCEL = Option("Cancel")

_QUESTIONS = {
    "consent": ("Are you sure?", Option("Go ahead", "danger")),
    "origin": ("Send a secret somewhere new?", Option("Allow", "danger")),
    "production": ("This is production", Option("Send to production", "danger")),
}


class Dialog(QDialog):
    """Enter chooses the primary option, or else the first. A dangerous one is never the default."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        message: str,
        options: Sequence[Option],
        content: Sequence[QWidget] = (),
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Sendoff")
        self.setAccessibleName(title)
        self._chosen = CANCEL
        self._buttons = {option: self._button(option) for option in options}

        texts = [Label(title, role="title", wraps=True)]
        if message:
            texts.append(Label(message, tone="muted", wraps=True, selectable=True))
        buttons = row(STRETCH, *self._buttons.values(), spacing=8)
        self.setLayout(column(column(*texts, spacing=8), *content, STRETCH, buttons, spacing=16, margins=24))
        width = max(_WIDTH, self.minimumSizeHint().width())
        self.setFixedSize(width, self.heightForWidth(width))

        self._default = self._buttons[next((o for o in options if o.kind == "primary"), options[0])]
        self._default.setDefault(True)
        self._default.setFocus()

    def require(self, *fields: QLineEdit) -> None:
        """Start in the first, and do not go on while any is blank."""

        def judge() -> None:
            self.allow(all(field.text().strip() for field in fields))

        for field in fields:
            field.textChanged.connect(judge)
        judge()
        fields[0].setFocus()
        fields[0].selectAll()

    def allow(self, may_go_on: bool) -> None:
        self._default.setEnabled(may_go_on)

    async def choice(self) -> Option:
        await _shown(self)
        if self._chosen == CANCEL:
            raise CancelledError
        return self._chosen

    def _button(self, option: Option) -> Button:
        def choose() -> None:
            self._chosen = option
            self.accept()

        button = Button(option.title, kind=option.kind)
        button.clicked.connect(choose)
        return button


async def _shown(dialog: QDialog) -> None:
    """The dialog's fields can be read until the task next waits."""
    closed = Pending[int]()
    # Qt would hold a bound method weakly, and nothing else keeps the waiting task alive.
    dialog.finished.connect(lambda result: closed.resolve(result), Qt.ConnectionType.QueuedConnection)
    dialog.open()
    result = await closed
    dialog.deleteLater()
    if result != QDialog.DialogCode.Accepted:
        raise CancelledError


def attempt(owner: QWidget, task: Task) -> None:
    """Start a task that has no better place for an error than a dialog."""
    tasks.start(owner, task, lambda problem: report(owner, problem))


def report(parent: QWidget, problem: Problem) -> None:
    message = f"{problem.message}\n\n{problem.hint}".strip()
    attempt(parent, Dialog(parent, "That did not work", message, [Option("Close", "primary")]).choice())


async def answer(parent: QWidget, question: Question) -> bool:
    """Put one of the engine's questions."""
    title, agreement = _QUESTIONS[question.kind]
    try:
        await Dialog(parent, title, question.text, [CANCEL, agreement]).choice()
    except CancelledError:
        return False
    return True


async def ask_name(
    parent: QWidget, title: str, example: str, message: str = "", action: str = "Create"
) -> str:
    name = text_field("Name", example)
    dialog = Dialog(parent, title, message, [CANCEL, Option(action, "primary")], [labelled("Name", name)])
    dialog.require(name)
    await dialog.choice()
    return name.text().strip()


async def choose_file(parent: QWidget, title: str, start: Path | None = None, kinds: str = "") -> Path:
    dialog = QFileDialog(parent.window(), title, str(start or ""), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return await _chosen_path(dialog)


async def choose_destination(parent: QWidget, title: str, suggested: Path) -> Path:
    dialog = QFileDialog(parent.window(), title, str(suggested.parent), f"*{suggested.suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    return await _chosen_path(dialog)


async def choose_folder(parent: QWidget, title: str) -> Path:
    dialog = QFileDialog(parent.window(), title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return await _chosen_path(dialog)


async def _chosen_path(dialog: QFileDialog) -> Path:
    # Where the desktop has no file dialog, Qt draws its own, with icons that vanish on a dark ground.
    for button in dialog.findChildren(QToolButton):
        if icon := _FILE_DIALOG_ICONS.get(button.objectName()):
            button.setIcon(theme.icon(icon))
    await _shown(dialog)
    return Path(dialog.selectedFiles()[0])
