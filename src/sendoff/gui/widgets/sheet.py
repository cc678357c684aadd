"""A page of headings and facts to read. Long values wrap, and any of it can be selected and copied."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextEdit

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.controls import is_theme_change
from sendoff.model.wording import cut_after

_LONGEST_VALUE = 20_000
_MARK_WIDTH = 24
_FACTS_IN_A_TABLE = 20
_FIRST_FACT = QTextFormat.Property.UserProperty


class Fact(NamedTuple):
    name: str
    value: str
    tone: Token = "muted"
    """The colour of the name."""

    detail: str = ""


class Group(NamedTuple):
    heading: str
    facts: Sequence[Fact]
    are_names_marks: bool = False
    """Whether each name is one character, such as a tick, which needs no wide column."""

    name_width: int = 0
    """In pixels, for names that are all short. Otherwise they get a third of the room."""


class Sheet(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._groups: list[Group] = []
        self._writing = Chore(self)
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(12)

    def show_groups(self, groups: Iterable[Group]) -> None:
        self._groups = [group for group in groups if group.facts]
        self.clear()
        self._writing.start(self._write())
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def fact_at(self, cursor: QTextCursor) -> Fact | None:
        table = cursor.currentTable()
        if table is None:
            return None
        facts = [fact for group in self._groups for fact in group.facts]
        return facts[table.format().intProperty(_FIRST_FACT) + table.cellAt(cursor).row()]

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event) and self._groups:
            self.show_groups(self._groups)

    def _write(self) -> Iterator[None]:
        """A table for every few facts, since Qt lays a whole table out at once."""
        cursor, written = QTextCursor(self.document()), 0
        for group in self._groups:
            for start in range(0, len(group.facts), _FACTS_IN_A_TABLE):
                cursor.beginEditBlock()
                _write_part(cursor, group, start, written + start)
                cursor.endEditBlock()
                yield
            written += len(group.facts)


def _write_part(cursor: QTextCursor, group: Group, start: int, number: int) -> None:
    """`number` is that of its first fact, among all on the sheet."""
    facts, shape = group.facts[start : start + _FACTS_IN_A_TABLE], _table_format(group)
    shape.setProperty(_FIRST_FACT, number)
    if start + len(facts) == len(group.facts):
        shape.setBottomMargin(16)
    if group.heading and not start:
        spacing = QTextBlockFormat()
        spacing.setLeftMargin(4)
        cursor.setBlockFormat(spacing)
        cursor.insertText(group.heading, _style("text", theme.text_font(12, QFont.Weight.DemiBold)))
        shape.setTopMargin(4)

    table = cursor.insertTable(len(facts), 2, shape)
    font = theme.text_font() if group.are_names_marks else theme.data_font()
    for index, fact in enumerate(facts):
        table.cellAt(index, 0).firstCursorPosition().insertText(fact.name, _style(fact.tone, font))
        cell = table.cellAt(index, 1).firstCursorPosition()
        cell.insertText(cut_after(fact.value, _LONGEST_VALUE), _style("text", font))
        if fact.detail:
            cell.insertText("\n" + cut_after(fact.detail, _LONGEST_VALUE), _style("muted", theme.data_font()))
    cursor.movePosition(QTextCursor.MoveOperation.End)


def _table_format(group: Group) -> QTextTableFormat:
    share, fixed = QTextLength.Type.PercentageLength, QTextLength.Type.FixedLength
    name_width = _MARK_WIDTH if group.are_names_marks else group.name_width
    widths = (
        [QTextLength(fixed, name_width)] if name_width else [QTextLength(share, 34), QTextLength(share, 66)]
    )
    table = QTextTableFormat()
    table.setBorder(0)
    table.setCellSpacing(0)
    table.setCellPadding(4)
    table.setWidth(QTextLength(share, 100))
    table.setColumnWidthConstraints(widths)
    return table


def _style(tone: Token, font: QFont) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(font)
    style.setForeground(theme.colour(tone))
    return style
