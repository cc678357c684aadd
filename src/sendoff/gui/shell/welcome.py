"""The screen without a workspace."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Actions, Command
from sendoff.gui.widgets.controls import Button, Glyph, Label
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.notices import Banner


class Welcome(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.banner = Banner(margins=(0, 0, 0, 0))

        create = Button(Command.NEW_WORKSPACE.title, kind="primary")
        open_existing = Button(Command.OPEN_WORKSPACE.title, tooltip=Command.OPEN_WORKSPACE.tooltip)
        create.clicked.connect(actions[Command.NEW_WORKSPACE].trigger)
        open_existing.clicked.connect(actions[Command.OPEN_WORKSPACE].trigger)

        title = Label("Welcome to Sendoff", role="display")
        lead = Label(
            "A workspace is a folder of plain files that holds your requests and environments.",
            tone="muted",
            wraps=True,
        )
        demo = Label("To try it on a sample API first, run `sendoff demo`.", tone="muted", role="note")
        for label in (title, lead, demo):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)

        logo = row(STRETCH, Glyph("paper-plane-tilt-fill", "accent", 48), STRETCH)
        buttons = row(create, open_existing, spacing=8, margins=(0, 8, 0, 8))
        content = frame(column(STRETCH, logo, title, lead, buttons, demo, self.banner, STRETCH, spacing=16))
        content.setFixedWidth(380)
        self.setLayout(row(content, margins=(0, 0, 0, 64)))
