"""Where to import from: files, a folder, a link, or the clipboard."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui import dialogs
from sendoff.gui.widgets.controls import Button, text_field
from sendoff.gui.widgets.layouts import row
from sendoff.model.targets import is_web_address
from sendoff.model.wording import counted
from sendoff.operations.import_sources import ChoosesSource

_EXAMPLE = "A link or a path, then Enter"


class SourceChooser(QWidget):
    chosen = Signal(object)
    """Carries a `ChoosesSource`."""

    def __init__(self) -> None:
        super().__init__()
        self._field = text_field("Link or path to import", _EXAMPLE)
        file, folder, paste = Button("Choose a file…"), Button("Choose a folder…"), Button("Paste text")
        self.setLayout(row(self._field, file, folder, paste, spacing=8, grows=self._field))
        self.setFocusProxy(self._field)

        self._field.returnPressed.connect(self._take_typed)
        file.clicked.connect(lambda: dialogs.attempt(self, self._browse(is_folder=False)))
        folder.clicked.connect(lambda: dialogs.attempt(self, self._browse(is_folder=True)))
        paste.clicked.connect(self._paste)

    def take(self, sources: Sequence[str]) -> None:
        first, *others = sources
        self._show("" if others else first, counted(len(sources), "file") if others else _EXAMPLE)
        self.chosen.emit(ChoosesSource(source=first, others=others))

    def _take_typed(self) -> None:
        if typed := self._field.text().strip().strip("\"'"):  # Windows copies a path with its quotes
            self.take([typed])

    async def _browse(self, *, is_folder: bool) -> None:
        choose = dialogs.choose_folder if is_folder else dialogs.choose_file
        self.take([str(await choose(self, "Import"))])

    def _paste(self) -> None:
        text = QApplication.clipboard().text()
        if len(text.split()) == 1 and is_web_address(text.strip()):
            self.take([text.strip()])
        else:
            self._show("", f"Pasted text, {counted(len(text.splitlines()), 'line')}")
            self.chosen.emit(ChoosesSource(text=text))

    def _show(self, text: str, instead: str) -> None:
        self._field.setText(text)
        self._field.setPlaceholderText(instead)
