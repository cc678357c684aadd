"""Paints a diagram, with the marks of a review and of a run on it."""

from collections import defaultdict
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QFont, QPainter, QPen, QPolygonF, QTextDocument

from sendoff.gui.designer.cards import Card, card_of, paint_content, paint_outline, wash
from sendoff.gui.designer.diagram import FRAME_TITLE_HEIGHT, Diagram, Handle, Link
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.pictures import OVERHANG, CardPictures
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
_NOTE_PADDING = 12
_ARROW = QPolygonF([QPointF(0, 0), QPointF(-7, -4), QPointF(-7, 4)]).translated(1 - PORT_RADIUS, 0)


class _LinkStyle(NamedTuple):
    tone: Token
    width: float
    is_solid: bool


class Scene:
    def __init__(self, draft: FlowDraft, playback: Playback, selection: Selection) -> None:
        self._draft = draft
        self._playback = playback
        self._selection = selection
        self.diagram = Diagram(draft.flow, draft.graph)
        self.take_review()

    def renew(self) -> None:
        self.diagram = self.diagram.following(self._draft.flow, self._draft.graph)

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
        reach = in_view.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
        for handle in self.diagram.annotations():
            if (area := self.diagram.area_of(handle)).intersects(reach):
                paint = self._paint_frame if handle.kind == "frame" else self._paint_note
                paint(painter, handle, area, handle in selected)

        styled = defaultdict[_LinkStyle, list[Link]](list)
        for handle, link in self.diagram.links.items():
            if link.area.intersects(reach):
                styled[self._style_of(link, handle in selected)].append(link)
        for style, links in styled.items():
            _paint_links(painter, links, style, has_arrows=is_legible)

        with CardPictures(painter) as pictures:
            for key, area in self.diagram.cards.items():
                if area.intersects(reach):
                    card = self.card(key, is_selected=Handle("step", key) in selected)
                    if is_legible:
                        draw = partial(self._paint_card, card, key)
                    else:
                        card = card.from_afar
                        draw = partial(paint_outline, card=card)
                    pictures.paint(card, self.diagram.positions[key], draw)

    def _paint_card(self, card: Card, key: str, painter: QPainter) -> None:
        paint_outline(painter, card)
        paint_content(painter, card)
        painter.translate(-self.diagram.cards[key].topLeft())
        self._paint_ports(painter, key)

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

    def _style_of(self, link: Link, is_selected: bool) -> _LinkStyle:
        if is_selected:
            return _LinkStyle("accent", 2.5, link.is_named)
        ends = (self._playback.standing_of(key) for key in (link.port.key, link.target))
        was_taken = all(standing and standing.is_lit for standing in ends)
        tone: Token = "good" if was_taken else "muted" if link.is_named else "faint"
        return _LinkStyle(tone, 1.5 if link.is_named else 1.2, link.is_named)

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


def _paint_links(painter: QPainter, links: list[Link], style: _LinkStyle, *, has_arrows: bool) -> None:
    pen = QPen(theme.colour(style.tone), style.width)
    if not style.is_solid:
        pen.setDashPattern([4, 3])
    for link in links:
        painter.strokePath(link.path, pen)

    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    for link in links if has_arrows else ():
        painter.drawPolygon(_ARROW.translated(link.end))


@lru_cache(maxsize=64)
def _page_of(source: str, width: float, text_colour: str) -> QTextDocument:
    """The colour only tells one theme's page from the other's."""
    page = markdown_page(source)
    page.setTextWidth(width)
    return page
