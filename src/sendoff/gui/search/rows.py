"""Hits as rows: what it is, where it is, and the text that matched."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate
from sendoff.model.folding import spans_of
from sendoff.model.search import Hit, Part, Searchable
from sendoff.model.wording import local_time


class KindLook(NamedTuple):
    title: str
    plural: str
    icon: str
    """For a hit that has no method to show, as a request whose file is broken has none."""


KINDS: dict[Searchable, KindLook] = {
    "request": KindLook("Request", "Requests", "warning"),
    "folder": KindLook("Folder", "Folders", "folder"),
    "collection": KindLook("Collection", "Collections", "stack"),
    "example": KindLook("Example", "Examples", "file-text"),
    "environment": KindLook("Environment", "Environments", "globe-simple"),
    "variable": KindLook("Variable", "Variables", "brackets-curly"),
    "dataset": KindLook("Dataset", "Datasets", "table"),
    "preset": KindLook("Preset", "Presets", "bookmark-simple"),
    "test": KindLook("Test", "Tests", "flow-arrow"),
    "monitor": KindLook("Monitor", "Monitors", "activity"),
    "evaluation": KindLook("Evaluation", "Evaluations", "scales"),
    "endpoint": KindLook("Endpoint", "Endpoints", "book-open"),
    "run": KindLook("Run", "Runs", "play-circle"),
    "history": KindLook("Sent", "History", "clock-counter-clockwise"),
}

_LINE_HEIGHT = 17
_GAP = 6
_LEAD = 8


@dataclass(frozen=True)
class Row:
    hit: Hit
    words: list[str]


def whereabouts(hit: Hit) -> str:
    title = KINDS[hit.kind].title
    if hit.time:
        time = local_time(hit.time)
        return f"{title} {time.day} {time:%b %H:%M}"
    if hit.kind == "request":
        return hit.place or ""
    return f"{title} in {hit.place}" if hit.place else title


def _part_title(part: Part) -> str:
    return "URL" if part == "url" else part.capitalize()


class HitDelegate(RowDelegate):
    """Two lines, and a third when it was not the name that matched."""

    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        row: Row = index.data(SUBJECT)
        hit, words = row.hit, row.words
        first = QRect(area.left(), area.top() + 4, area.width(), 20)
        if hit.method:
            Line(painter, first).method(hit.method)
        else:
            Line(painter, first).icon(KINDS[hit.kind].icon)

        first.setLeft(first.left() + METHOD_WIDTH + _GAP)
        _paint_marked(painter, first, hit.name, words, "text", theme.text_font())
        second = QRect(first.left(), first.bottom(), first.width(), _LINE_HEIGHT)
        Line(painter, second).text(whereabouts(hit), "muted", theme.text_font(11))
        if hit.matched_in != "name":
            third = second.translated(0, _LINE_HEIGHT)
            _paint_marked(painter, third, hit.excerpt, words, "muted", theme.data_font(11))


def _paint_marked(
    painter: QPainter, area: QRect, text: str, words: list[str], tone: Token, font: QFont
) -> None:
    painter.setFont(font)
    width_of = painter.fontMetrics().horizontalAdvance
    spans = spans_of(words, text)
    if spans and spans[0][0] > _LEAD and width_of(f"{text[: spans[0][1]]}…") > area.width():
        text = f"…{text[spans[0][0] - _LEAD :]}"  # or the match would be out of sight
        spans = spans_of(words, text)

    for start, end in spans:
        mark = QRect(
            area.left() + width_of(text[:start]), area.top() + 1, width_of(text[start:end]), area.height() - 2
        )
        painter.fillRect(mark.intersected(area), theme.colour("highlight"))
    Line(painter, area).text(text, tone, font)


def hit_item(hit: Hit, words: list[str]) -> QListWidgetItem:
    match = "" if hit.matched_in == "name" else f"{_part_title(hit.matched_in)}: {hit.excerpt}"
    lines = [line for line in (hit.name, whereabouts(hit), match) if line]
    item = QListWidgetItem(", ".join(lines))
    item.setData(SUBJECT, Row(hit, words))
    item.setToolTip(plain_tooltip("\n".join(lines)))
    item.setSizeHint(HitDelegate.row_size(_LINE_HEIGHT if match else 0))
    return item
