"""The bodies that name files: a single file, and multipart."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.request.entries import NAME_SHARE, VALUE_SHARE
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import frame, row, top_aligned_row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model.bodies import Part


def browse_button(field: LineEditor, root: Path) -> QWidget:
    """Puts a file's path in `field`. One in the workspace is relative, so it works on other machines too."""

    async def browse() -> None:
        file = (await dialogs.choose_file(field, "Choose a file to send", root)).resolve()
        field.selectAll()
        field.insertPlainText((file.relative_to(root) if file.is_relative_to(root) else file).as_posix())

    button = IconButton("folder-open", "Choose a file")
    button.clicked.connect(lambda: dialogs.attempt(field, browse()))
    return button


class _PartRow(Row[Part]):
    def __init__(self, part: Part, variables: Variables, root: Path) -> None:
        super().__init__(part, "part")
        name = LineEditor("Part name", variables, "name", "cell")
        self._kind = Choice("Part kind", (Alternative("text", "Text"), Alternative("file", "File")), "quiet")
        self._content = LineEditor("Part value", variables, "value", "cell")
        self._browse = browse_button(self._content, root)
        content = frame(row(self._content, self._browse, self._kind))
        self.lay_out(top_aligned_row((name, NAME_SHARE), (content, VALUE_SHARE)))

        self.tick.setChecked(part.enabled)
        name.show_text(part.name)
        self._kind.select("text" if part.file is None else "file")
        self._content.show_text(part.value if part.file is None else part.file)
        self._browse.setHidden(part.file is None)

        self.tick.toggled.connect(lambda is_on: self.change(self.value.replace(enabled=is_on)))
        name.edited.connect(lambda text: self.change(self.value.replace(name=text)))
        self._kind.chosen.connect(self._edit_content)
        self._content.edited.connect(self._edit_content)

    def _edit_content(self) -> None:
        is_file, text = self._kind.key == "file", self._content.text
        self._browse.setVisible(is_file)
        self.change(
            self.value.replace(file=text, value="") if is_file else self.value.replace(file=None, value=text)
        )


def parts_table(variables: Variables, root: Path) -> Table[Part]:
    head = table_head(("Name", NAME_SHARE), ("Value or file", VALUE_SHARE))
    return Table(head, lambda part: _PartRow(part, variables, root), Part(name=""))
