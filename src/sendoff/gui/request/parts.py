"""The table of a multipart body."""

from pathlib import Path

from sendoff.gui.request.entries import NAME_SHARE, VALUE_SHARE
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, frame, row, top_aligned_row
from sendoff.gui.widgets.paths import browse_button
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import Row, Table, keyed_cell, table_head
from sendoff.model.bodies import Part

_JSON = "application/json"
_KINDS = {"text": "Text", "json": "JSON", "file": "File"}
_KEY_WIDTH = 32


class _PartRow(Row[Part]):
    def __init__(self, part: Part, variables: Variables, root: Path) -> None:
        super().__init__(part, "part")
        name = LineEditor("Part name", variables, "name", "cell")
        self._kind = Choice("Part kind", (Alternative(key, title) for key, title in _KINDS.items()), "quiet")
        self._content = LineEditor("Part value", variables, "value", "cell")
        self._browse = browse_button(self._content, root)
        self._type = LineEditor("Part content type", variables, "Automatic", "cell")
        self._type_cell = keyed_cell("Type", _KEY_WIDTH, self._type)
        content = frame(column(row(self._content, self._browse, self._kind), self._type_cell))
        self.lay_out(top_aligned_row((name, NAME_SHARE), (content, VALUE_SHARE)))

        self.tick.setChecked(part.enabled)
        name.show_text(part.name)
        self._kind.select(_kind_of(part))
        self._content.show_text(part.value if part.file is None else part.file)
        self._show_details()

        self.tick.toggled.connect(lambda is_on: self.change(self.value.replace(enabled=is_on)))
        name.edited.connect(lambda text: self.change(self.value.replace(name=text)))
        self._type.edited.connect(lambda text: self.change(self.value.replace(content_type=text)))
        self._kind.chosen.connect(self._switch)
        self._content.edited.connect(self._edit_content)

    def _show_details(self) -> None:
        part = self.value
        self._type.show_text(part.content_type)
        self._browse.setHidden(part.file is None)
        self._type_cell.setHidden(part.file is None and not part.content_type)

    def _switch(self, kind: str) -> None:
        self.value = self.value.replace(content_type=_JSON if kind == "json" else "")
        self._edit_content()
        self._show_details()

    def _edit_content(self) -> None:
        is_file, text = self._kind.key == "file", self._content.text
        self.change(
            self.value.replace(file=text, value="") if is_file else self.value.replace(file=None, value=text)
        )


def _kind_of(part: Part) -> str:
    if part.file is not None:
        return "file"
    return "json" if part.content_type == _JSON else "text"


def parts_table(variables: Variables, root: Path) -> Table[Part]:
    head = table_head(("Name", NAME_SHARE), ("Value or file", VALUE_SHARE))
    return Table(head, lambda part: _PartRow(part, variables, root), Part(name=""))
