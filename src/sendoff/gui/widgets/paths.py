"""Choosing a file for a field that holds a path."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.editors import LineEditor


def browse_button(field: LineEditor, root: Path | None) -> QWidget:
    """Puts a file's path in `field`. One under `root` is relative, so it works on other machines too."""

    async def browse() -> None:
        file = (await dialogs.choose_file(field, "Choose a file", root)).resolve()
        field.selectAll()
        field.insertPlainText(
            (file.relative_to(root) if root and file.is_relative_to(root) else file).as_posix()
        )

    button = IconButton("folder-open", "Choose a file")
    button.clicked.connect(lambda: dialogs.attempt(field, browse()))
    return button
