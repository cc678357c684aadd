"""What the sections of a server's tab have in common."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.mcp.inspection import Inspection
from sendoff.gui.widgets.notices import Placeholder

ICON = "robot"


class Section(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.inspection = inspection
        self.backend = inspection.backend
        self.server = inspection.server
        """Its name in mcp.json."""

    def send(self) -> None:
        """Ctrl+Enter."""
        self.inspection.open_wanted.emit()

    def cancel(self) -> None:
        """Esc, or the tab is closing."""

    def say_why_unknown(self, placeholder: Placeholder) -> None:
        """For as long as it is not known what the server offers."""
        if self.inspection.state == "connecting":
            placeholder.say("hourglass", "Connecting…", "To cancel, press", keys=Command.CANCEL.shortcut)
        elif problem := self.inspection.problem:
            placeholder.report(problem)
        else:
            placeholder.say("robot", "Connect to see what the server offers", keys=Command.SEND.shortcut)
