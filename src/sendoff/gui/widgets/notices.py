"""What stands in for content that is not there, and what is said above content that is."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import Button, Glyph, Label, restyle
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.model.errors import Problem


class Placeholder(QWidget):
    """An empty state or an error, in the middle of the room that the content would have had."""

    def __init__(self, icon: str = "info", title: str = "", detail: str = "", *extras: QWidget) -> None:
        super().__init__()
        self._glyph = Glyph(icon, size=32)
        self._title = Label(role="strong", wraps=True, selectable=True)
        self._detail = Label(tone="muted", wraps=True, selectable=True)
        self._keys = Label(role="keys", tone="muted")
        for label in (self._title, self._detail):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)

        centred = (row(STRETCH, widget, STRETCH, margins=(0, 4, 0, 0)) for widget in (self._keys, *extras))
        glyph = row(STRETCH, self._glyph, STRETCH, margins=(0, 0, 0, 4))
        content = frame(column(STRETCH, glyph, self._title, self._detail, *centred, STRETCH, spacing=8))
        content.setMaximumWidth(420)
        self.setLayout(row(content, margins=(16, 16, 16, 48)))
        self.say(icon, title, detail)

    def say(self, icon: str, title: str, detail: str = "", *, keys: str = "", tone: Token = "faint") -> None:
        self._glyph.become(icon, tone)
        self._title.say(title)
        self._detail.say(detail)
        self._keys.say(keys)

    def report(self, problem: Problem) -> None:
        self.say("warning-circle", problem.message, problem.hint, tone="bad")


class Banner(QWidget):
    """A problem or a warning above the content that it is about. It takes no room while it has none."""

    def __init__(
        self, margins: tuple[int, int, int, int] = (16, 12, 16, 0), action: QWidget | None = None
    ) -> None:
        super().__init__()
        self._glyph = Glyph("warning-circle")
        self._text = Label(wraps=True, selectable=True)
        if action:
            content = row(self._glyph, self._text, action, spacing=8, margins=(12, 4, 4, 4), grows=self._text)
        else:
            content = row(column(self._glyph, STRETCH), self._text, spacing=8, margins=(12, 8, 12, 8))
        self._frame = frame(content, "banner")
        self.setLayout(column(self._frame, margins=margins))
        self.hide()

    def report(self, problem: Problem) -> None:
        self._say(f"{problem.message} {problem.hint}".strip(), "warning-circle", "bad")

    def warn(self, text: str) -> None:
        self._say(text, "warning-circle", "warning")

    def inform(self, text: str) -> None:
        self._say(text, "info", "muted")

    def _say(self, text: str, icon: str, tone: Token) -> None:
        self._glyph.become(icon, tone)
        self._text.setText(text)
        restyle(self._frame, tone=tone)
        self.setVisible(bool(text))


class LastingNotice(Banner):
    """Stays until the person has dismissed it."""

    def __init__(self) -> None:
        dismiss = Button("Dismiss", kind="quiet")
        super().__init__((8, 8, 8, 8), dismiss)
        dismiss.clicked.connect(self.hide)


class ConflictNotice(Banner):
    """Says that a file changed under unsaved edits, and asks which of the two should stay."""

    mine_kept = Signal()
    theirs_taken = Signal()

    def __init__(self, margins: tuple[int, int, int, int] = (16, 12, 16, 0)) -> None:
        keep, take = Button("Keep mine", kind="quiet"), Button("Take the new version", kind="quiet")
        super().__init__(margins, frame(row(keep, take, spacing=4)))
        for button, signal in ((keep, self.mine_kept), (take, self.theirs_taken)):
            button.clicked.connect(self.hide)
            button.clicked.connect(signal)

    def ask(self, noun: str) -> None:
        self.warn(f"This {noun} changed on disk while you were editing it.")
