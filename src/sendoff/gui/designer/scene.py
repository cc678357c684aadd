"""Paints a diagram, with the marks of a review and of a run on it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QFont, QPainter, QPen, QPolygonF, QTextDocument

from sendoff.gui.designer.cards import Card, card_of, paint_content, paint_outline, wash
from sendoff.gui.designer.diagram import FRAME_TITLE_HEIGHT, Diagram, Handle, Link
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.selection import Selection
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.markdown import markdown_page
from sendoff.gui.widgets.rows import Line
from sendoff.model.flows.files import Colour
from sendoff.operations.areas.flow_designing import Finding

TONES: dict[Colour, Token] = {
    "yellow": "warning",
    "blue": "blue",
    "green": "good",
    "red": "bad",
    "purple": "violet",
    "grey": "muted",
}
PORT_RADIUS = 4.5

_LEGIBLE_ZOOM = 0.36
_OVERHANG = 48
"""How far a card's marks and labels reach beyond it."""

_NOTE_PADDING = 12
_ARROW = QPolygonF([QPointF(0, 0), QPointF(-7, -4), QPointF(-7, 4)])


class Scene:
    def __init__(self, draft: FlowDraft, playback: Playback, selection: Selection) -> None:
        self._draft = draft
        self._playback = playback
        self._selection = selection
        self.renew()
        self.take_review()

    def renew(self) -> None:
        self.diagram = Diagram(self._draft.flow, self._draft.graph)

    def take_review(self) -> None:
        self.findings = defaultdict[str | None, list[Finding]](list)
        for finding in self._draft.review.findings:
            self.findings[finding.step].append(finding)

    def card(self, key: str, *, is_selected: bool = False) -> Card:
        card = card_of(self.diagram.graph.nodes[key], self._draft.review.saved, self.findings.get(key, ()))
        return card._replace(
            standing=self._playback.standing_of(key),
            has_breakpoint=key in self._playback.breakpoints,
            is_selected=is_selected,
        )

    def paint(self, painter: QPainter, in_view: QRectF, zoom: float) -> None:
        selected, is_legible = set(self._selection.handles), zoom >= _LEGIBLE_ZOOM
        reach = in_view.adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)
        boxes = list(self._boxes_in(reach))
        for handle, area in boxes:
            if handle.kind == "frame":
                self._paint_frame(painter, handle, area, handle in selected)
            elif handle.kind == "note":
                self._paint_note(painter, handle, area, handle in selected)

        for handle, link in self.diagram.links.items():
            if link.path.controlPointRect().adjusted(0, -1, 0, 1).intersects(reach):
                self._paint_link(painter, link, handle in selected)

        for handle, area in boxes:
            if handle.kind == "step":
                card = self.card(handle.key, is_selected=handle in selected)
                painter.translate(area.topLeft())
                paint_outline(painter, card)
                if is_legible:
                    paint_content(painter, card)
                painter.translate(-area.topLeft())
                if is_legible:
                    self._paint_ports(painter, handle.key)

    def _boxes_in(self, reach: QRectF) -> Iterator[tuple[Handle, QRectF]]:
        for handle in self.diagram.boxes():
            if (area := self.diagram.area_of(handle)).intersects(reach):
                yield handle, area

    def _paint_frame(self, painter: QPainter, handle: Handle, area: QRectF, is_selected: bool) -> None:
        frame = self.diagram.frames[handle.key]
        tone = TONES[frame.color]
        painter.setPen(QPen(theme.colour("accent"), 1.5) if is_selected else QPen(wash(tone, 0.35)))
        painter.setBrush(wash(tone, 0.06))
        painter.drawRoundedRect(area, 12, 12)

        title = area.toRect().adjusted(20, 2, -20, 0)
        title.setHeight(FRAME_TITLE_HEIGHT)
        Line(painter, title).text(frame.title, tone, theme.text_font(12, QFont.Weight.DemiBold))

    def _paint_note(self, painter: QPainter, handle: Handle, area: QRectF, is_selected: bool) -> None:
        note = self.diagram.notes[handle.key]
        tone = TONES[note.color]
        painter.setPen(QPen(theme.colour("accent"), 1.5) if is_selected else QPen(wash(tone, 0.35)))
        for fill in (theme.colour("warning_wash" if tone == "warning" else "canvas"), wash(tone, 0.08)):
            painter.setBrush(fill)
            painter.drawRoundedRect(area, 6, 6)
        for inset in (7, 11) if is_selected else ():
            corner = area.bottomRight()
            painter.drawLine(corner - QPointF(inset, 4), corner - QPointF(4, inset))

        inside = area.adjusted(_NOTE_PADDING, _NOTE_PADDING, -_NOTE_PADDING, -_NOTE_PADDING / 2)
        painter.save()
        painter.setClipRect(inside)
        painter.translate(inside.topLeft())
        page = _page_of(note.text, inside.width(), theme.colour("text").name())
        page.documentLayout().draw(painter, QAbstractTextDocumentLayout.PaintContext())
        painter.restore()

    def _paint_link(self, painter: QPainter, link: Link, is_selected: bool) -> None:
        ends = [self._playback.standing_of(key) for key in (link.port.key, link.target)]
        was_taken = all(standing and standing.is_lit for standing in ends)
        tone: Token = (
            "accent" if is_selected else "good" if was_taken else "muted" if link.is_named else "faint"
        )
        pen = QPen(theme.colour(tone), 2.5 if is_selected else 1.5 if link.is_named else 1.2)
        if not link.is_named:
            pen.setDashPattern([4, 3])
        painter.strokePath(link.path, pen)

        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(tone))
        painter.drawPolygon(_ARROW.translated(link.end - QPointF(PORT_RADIUS - 1, 0)))

    def _paint_ports(self, painter: QPainter, key: str) -> None:
        ports = self.diagram.ports_of(key)
        painter.setPen(QPen(theme.colour("faint"), 1.2))
        painter.setBrush(theme.colour("raised"))
        for point in (self.diagram.entry_of(key), *ports.values()):
            painter.drawEllipse(point, PORT_RADIUS, PORT_RADIUS)

        painter.setFont(theme.text_font(10, QFont.Weight.DemiBold))
        for port, point in ports.items():
            if port.when is not None:
                painter.setPen(theme.colour("good" if port.when else "bad"))
                painter.drawText(point + QPointF(7, -9 if port.when else 17), str(port.when).lower())


@lru_cache(maxsize=64)
def _page_of(source: str, width: float, text_colour: str) -> QTextDocument:
    """The colour only tells one theme's page from the other's."""
    page = markdown_page(source)
    page.setTextWidth(width)
    return page
