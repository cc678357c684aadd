"""The rows of a report, and how each is painted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.rows import METHOD_WIDTH, Line
from sendoff.model.refs import Ref
from sendoff.operations.areas.collection_edits import Excerpt
from sendoff.operations.areas.variable_analysis import Place

P = TypeVar("P", bound=Place)

_LABEL_SHARE, _WIDEST_LABEL = 0.3, 200
_TRACK_WIDTH = 220
_ICONS = {"collection": "stack", "folder": "folder", "environment": "globe-simple", "workspace": "buildings"}


class Row(NamedTuple):
    key: str
    title: str = ""
    detail: str = ""
    """Muted, after the title."""

    is_heading: bool = False
    label: str = ""
    """In a column of its own, before the title."""

    method: str = ""
    icon: str = ""
    tone: Token = "muted"
    """Of the icon and the note."""

    note: str = ""
    excerpt: Excerpt | None = None
    replacement: str | None = None
    track: Sequence[tuple[float, Token]] = ()
    """Marks along a run, each at a share of its length."""

    tick: bool | None = None
    """Whether it starts out ticked. None if it cannot be."""

    ref: Ref | None = None

    @property
    def spoken(self) -> str:
        change = "" if self.replacement is None else f"becomes {self.replacement}"
        parts = (
            self.label,
            self.title,
            self.excerpt.text if self.excerpt else "",
            change,
            self.detail,
            self.note,
        )
        return " | ".join(filter(None, parts))


def by_item(places: Iterable[P], row_of: Callable[[int, P], Row]) -> Iterator[Row]:
    """Each run of places in one item gets a heading. A lone one with no line to show fits beside it."""
    for _, numbered in groupby(enumerate(places), key=lambda pair: (pair[1].item, pair[1].file)):
        group = list(numbered)
        (number, first), rows = group[0], [row_of(*pair) for pair in group]
        icon = "table" if first.file == first.item else _ICONS.get(first.ref.kind, "")
        heading = Row(
            f"item {number}", first.item, is_heading=True, method=first.method or "", icon=icon, ref=first.ref
        )
        if len(rows) == 1 and first.excerpt is None:
            yield heading._replace(detail=rows[0].label, note=rows[0].note, tone=rows[0].tone)
        else:
            yield from (heading, *rows)


def paint_row(painter: QPainter, area: QRect, row: Row) -> None:
    if row.track:
        _paint_track(
            painter, QRect(area.right() - _TRACK_WIDTH, area.top(), _TRACK_WIDTH, area.height()), row
        )
        area = area.adjusted(0, 0, -_TRACK_WIDTH - 16, 0)
    line = Line(painter, area)
    if row.note:
        line.text(row.note, row.tone, theme.text_font(12), at_end=True)
    if row.method and not row.label:
        line.method(row.method, METHOD_WIDTH if not row.is_heading else 0)
    elif row.icon:
        line.icon(row.icon, row.tone, size=14)
    if row.label:
        line.text(
            row.label,
            "muted",
            theme.text_font(12),
            width=min(_WIDEST_LABEL, int(area.width() * _LABEL_SHARE)),
        )
        if row.method:
            line.method(row.method)

    if row.title:
        weight = QFont.Weight.DemiBold if row.is_heading else QFont.Weight.Normal
        line.text(row.title, font=theme.text_font(13, weight))
    if row.detail:
        line.text(row.detail, "muted", theme.text_font(12))
    if row.excerpt:
        _paint_excerpt(painter, line.rest, row.excerpt, row.replacement)


def _paint_excerpt(painter: QPainter, area: QRect, excerpt: Excerpt, replacement: str | None) -> None:
    """What was found stays in view, however narrow the room."""
    text, font = excerpt.text.replace("\n", "↵").replace("\r", " ").replace("\t", " "), theme.data_font()
    metrics, struck = QFontMetrics(font), QFont(font)
    struck.setStrikeOut(True)
    before = metrics.elidedText(text[: excerpt.start], Qt.TextElideMode.ElideLeft, area.width() // 2)
    found, line = text[excerpt.start : excerpt.end], Line(painter, area, gap=0)

    def marked(piece: str, wash: Token, tone: Token, font: QFont) -> None:
        width = min(metrics.horizontalAdvance(piece) + 1, line.rest.width())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(wash))
        painter.drawRoundedRect(QRect(line.rest.left(), area.center().y() - 8, width, 18), 3, 3)
        line.text(piece, tone, font)

    line.text(before, "muted", font)
    if replacement is None:
        marked(found, "highlight", "text", font)
    else:
        marked(found, "bad_wash", "bad", struck)
        marked(replacement.replace("\n", "↵"), "highlight", "text", font)
    line.text(text[excerpt.end :], "muted", font)


def _paint_track(painter: QPainter, area: QRect, row: Row) -> None:
    """A ring where it is read, and a larger dot where it is set."""
    middle = area.center().y() + 0.5
    painter.fillRect(QRectF(area.left(), middle - 0.5, area.width(), 1), theme.colour("outline"))
    for share, tone in row.track:
        is_set = tone == "accent"
        painter.setPen(theme.colour(tone))
        painter.setBrush(theme.colour(tone if is_set else "canvas"))
        radius = 4.5 if is_set else 3
        painter.drawEllipse(QPointF(area.left() + 5 + share * (area.width() - 10), middle), radius, radius)
