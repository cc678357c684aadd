"""One of a suite's lists of files, folders and patterns, each with what it stands for."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCompleter, QListView, QWidget

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import ElidedLabel, Glyph, IconButton, Label, plain_tooltip, text_field
from sendoff.gui.widgets.layouts import Slot, column, frame, row
from sendoff.gui.widgets.popups import Alternative, popup_item, style_popup
from sendoff.model.wording import counted

_FILES_NAMED = 20


class Members(QWidget):
    edited = Signal(object)
    """Carries the names."""

    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self._title = title
        self._names: tuple[str, ...] = ()
        self._files: Mapping[str, list[str]] = {}
        self._rows = Slot()
        self._choices: list[str] = []
        self._model = QStandardItemModel(self)

        self._new = text_field(f"Add to {title}", "Add a file, a folder or a pattern such as orders/*.yaml")
        completer = QCompleter(self._model, self._new)
        completer.setPopup(popup := QListView())
        style_popup(popup, "Files and folders")
        popup.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # Qt would always show one
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._new.setCompleter(completer)
        # Queued, or the completer would put its choice back into the field that has just been emptied.
        self._new.editingFinished.connect(self.take_typed, Qt.ConnectionType.QueuedConnection)
        completer.activated.connect(self.take_typed, Qt.ConnectionType.QueuedConnection)

        about = ElidedLabel(purpose, tone="muted", role="note")
        self.setLayout(
            column(row(Label(title, role="strong"), about, spacing=8), self._rows, self._new, spacing=8)
        )
        self._rows.hide()

    def show_names(self, names: Sequence[str]) -> None:
        if tuple(names) != self._names:
            self._names = tuple(names)
            self._show()

    def show_files(self, files: Mapping[str, list[str]], choices: list[str]) -> None:
        if choices != self._choices:
            self._choices = choices
            self._model.clear()
            self._model.appendColumn([popup_item(Alternative(name, name)) for name in choices])
        own = {name: files[name] for name in self._names if name in files}
        if own != self._files:
            self._files = own
            self._show()

    def take_typed(self) -> None:
        name = self._new.text().strip()
        self._new.clear()
        if name and name not in self._names:
            self.edited.emit((*self._names, name))

    def _show(self) -> None:
        self._rows.put(frame(column(*map(self._row, range(len(self._names))), spacing=4)))
        self._rows.setVisible(bool(self._names))

    def _row(self, position: int) -> QWidget:
        name = self._names[position]
        files = self._files.get(name)
        label = ElidedLabel("This suite's folder" if name == "." else name)
        if name != ".":
            label.setFont(theme.data_font())
        count = Label(tone="muted" if files else "bad", role="note")
        if files is not None:
            count.setText(counted(len(files), "file") if files else "No test file")
            count.setToolTip(plain_tooltip("\n".join(files[:_FILES_NAMED])))

        earlier = IconButton("arrow-up", f"Move {name} up in {self._title}", size=24, icon_size=12)
        earlier.setEnabled(position > 0)
        earlier.clicked.connect(partial(self._raise, position))
        remove = IconButton("x", f"Remove {name} from {self._title}", size=24, icon_size=12)
        remove.clicked.connect(partial(self._remove, position))
        is_file = name.lower().endswith((".yaml", ".yml", ".json")) and "*" not in name
        icon = Glyph("flow-arrow" if is_file else "folder")
        return frame(
            row(icon, label, count, earlier, remove, spacing=8, margins=(8, 0, 4, 0)), "suite-member", 32
        )

    def _raise(self, position: int) -> None:
        names = list(self._names)
        names.insert(position - 1, names.pop(position))
        self._new.setFocus()
        self.edited.emit(tuple(names))

    def _remove(self, position: int) -> None:
        self._new.setFocus()
        self.edited.emit(self._names[:position] + self._names[position + 1 :])
