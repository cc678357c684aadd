"""Someone at the window, who finds things by the names that a screen reader would give them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from pytestqt.qtbot import QtBot

from sendoff.gui.actions import Command
from sendoff.gui.window import Window

T = TypeVar("T")

_PATIENCE_MS = 60_000
_EAGER_LOOKS = 10


def name_of(widget: QWidget) -> str:
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


class Person:
    def __init__(self, window: Window, qtbot: QtBot) -> None:
        self.window = window
        self._qtbot = qtbot

    def wait_for(self, look: Callable[[], T]) -> T:
        found: list[T] = []

        def is_there() -> bool:
            if len(found) > _EAGER_LOOKS:
                self._qtbot.wait(len(found))  # looking takes the core from the work that is waited for
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a running application does
            found.append(look())
            return bool(found[-1])

        try:
            self._qtbot.waitUntil(is_there, timeout=_PATIENCE_MS)
        except QtBot.TimeoutError as error:
            error.add_note(f"The window shows: {self.everything_shown()[:2000]}")
            raise
        return found[-1]

    def visible(self, kind: type[QWidget] = QWidget) -> list[QWidget]:
        """A dialog hides what is behind it."""
        front = QApplication.activeModalWidget() or self.window
        return [widget for widget in front.findChildren(kind) if widget.isVisible()]

    def all_named(self, name: str) -> list[QWidget]:
        found = (widget for widget in self.visible() if name_of(widget) == name)
        return sorted(found, key=lambda widget: widget.mapToGlobal(widget.rect().topLeft()).y())

    def find(self, name: str, index: int = 0) -> QWidget:
        return self.wait_for(lambda: self.all_named(name))[index]

    def everything_shown(self) -> str:
        widgets = self.visible()
        texts = [label.text() for label in widgets if isinstance(label, QLabel)]
        for kind in (QPlainTextEdit, QTextEdit):
            texts += [box.toPlainText() for box in widgets if isinstance(box, kind)]
        texts += [view.visible_text() for view in widgets if hasattr(type(view), "visible_text")]
        return "\n".join(texts)

    def sees(self, text: str) -> None:
        self.wait_for(lambda: text in self.everything_shown())

    def click(self, name: str, index: int = 0) -> None:
        QTest.mouseClick(self.find(name, index), Qt.MouseButton.LeftButton)

    def answer(self, button: str) -> None:
        dialog = self.wait_for(QApplication.activeModalWidget)
        self.click(button)
        self._wait_until_gone(dialog)

    def pick_file(self, path: Path) -> None:
        dialog = self.wait_for(lambda: self.window.findChild(QFileDialog))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self._wait_until_gone(dialog)

    def press(self, keys: str) -> None:
        if not QApplication.activeModalWidget():
            self.focus_window()
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def type(self, name: str, text: str, index: int = 0) -> None:
        """Replace what a field holds."""
        field = self.find(name, index)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)

    def choose(self, name: str, title: str, index: int = 0) -> None:
        choice = self.find(name, index)
        assert isinstance(choice, QComboBox)
        assert choice.findText(title) >= 0
        choice.setCurrentIndex(choice.findText(title))

    def paste(self, name: str, text: str) -> None:
        QApplication.clipboard().setText(text)
        QTest.keySequence(self.find(name), QKeySequence(QKeySequence.StandardKey.Paste))

    def pick_from_menu(self, button: str, title: str) -> None:
        (action,) = (action for action in self.find(button).menu().actions() if action.text() == title)
        action.trigger()

    def command(self, command: Command) -> None:
        """As if chosen in the palette."""
        actions = self.window.findChildren(QAction)
        next(action for action in actions if action.text() == command.title).trigger()

    def tabs(self, bar_name: str = "Open documents") -> list[str]:
        bars = self.all_named(bar_name)
        return [bar.accessibleTabName(index) for bar in bars for index in range(bar.count())]

    def open_tab(self, bar_name: str, title: str) -> None:
        bar = self.find(bar_name)
        assert isinstance(bar, QTabBar)
        index = self.tabs(bar_name).index(title)
        folded = [more for more in self.all_named("More sections") if more.parent() is bar.parent()]
        if folded and not bar.isTabVisible(index):
            folded[0].menu().actions()[index].trigger()
        else:
            QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())

    def open_section(self, title: str) -> None:
        self.open_tab("Parts of the request", title)

    def tree_rows(self) -> dict[str, QTreeWidgetItem]:
        flags = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        items = (item for tree in self.visible(QTreeWidget) for item in tree.findItems("", flags))
        return {item.text(0): item for item in items if not item.isHidden()}

    def click_in_tree(self, name: str) -> None:
        item = self.wait_for(lambda: self.tree_rows().get(name))
        tree = item.treeWidget()
        tree.setFocus()
        QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(item).center())

    def click_in_list(self, name: str, row: int) -> None:
        rows = self.find(name)
        assert isinstance(rows, QListWidget)
        item = self.wait_for(lambda: rows.item(row))
        QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualItemRect(item).center())

    def rows_of(self, name: str) -> list[str]:
        rows = self.find(name)
        assert isinstance(rows, QListWidget)
        return [item.text() for item in map(rows.item, range(rows.count())) if not item.isHidden()]

    def focus_window(self) -> None:
        self.window.activateWindow()
        self.wait_for(self.window.isActiveWindow)

    def come_back(self) -> None:
        """Return from another program."""
        self.focus_window()
        QApplication.sendEvent(self.window, QEvent(QEvent.Type.ActivationChange))

    def _wait_until_gone(self, dialog: QDialog) -> None:
        self.wait_for(lambda: dialog not in self.window.findChildren(QDialog))


Launch = Callable[[Path | None], Person]
OpenRequest = Callable[[str | bytes], Person]
