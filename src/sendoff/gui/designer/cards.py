"""How a step looks on the canvas."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from sendoff.gui.designer.blocks import BLOCKS
from sendoff.gui.designer.layout import CARD_HEIGHT, CARD_WIDTH
from sendoff.gui.designer.standings import Standing
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.rows import Line
from sendoff.model.flows.call_steps import CallStep
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import ConditionStep, FlowStep, HttpStep
from sendoff.operations.areas.flow_designing import Finding, SavedRequest

_OUTLINE = QRectF(0.5, 0.5, CARD_WIDTH - 1, CARD_HEIGHT - 1)
_TILE = QRect(12, 16, 32, 32)
_RADIUS = 8
_LONGEST_TEXT = 80
_BADGE_HEIGHT = 16


class Card(NamedTuple):
    """All that decides how one looks."""

    kind: str
    name: str
    method: str
    summary: str
    badges: tuple[str, ...]
    is_skipped: bool
    flaw_tone: Token | None
    standing: Standing | None = None
    has_breakpoint: bool = False
    is_selected: bool = False

    @property
    def from_afar(self) -> "Card":
        """Only what its outline shows, which many cards have in common."""
        standing = self.standing and self.standing._replace(detail="")
        return Card(self.kind, "", "", "", (), False, None, standing, is_selected=self.is_selected)

    @property
    def description(self) -> str:
        """For a screen reader and a tooltip."""
        parts = (
            self.name,
            f"{self.method} {self.summary}".strip(),
            *self.badges,
            "breakpoint" if self.has_breakpoint else "",
            self.standing.word if self.standing else "",
        )
        return ", ".join(filter(None, parts))


def card_of(node: Node, saved: Mapping[str, SavedRequest], findings: Sequence[Finding]) -> Card:
    step, method, summary = node.step, "", node.step.summary
    if isinstance(step, CallStep) and step.has_address:
        method, summary = step.as_call().label, step.as_call().address
    elif isinstance(step, HttpStep):
        source = saved.get(step.request)
        method = (step.kind in ("http", "wait") and step.method) or (
            source.method if source else "" if step.request else "GET"
        )
        summary = (step.url or (source.url if source else step.request)).removeprefix("{{baseUrl}}") or "/"

    levels = {finding.level for finding in findings}
    return Card(
        kind=step.kind,
        name=node.name[:_LONGEST_TEXT],
        method=method,
        summary=summary[:_LONGEST_TEXT],
        badges=tuple(_badges_of(step)),
        is_skipped=bool(step.skip),
        flaw_tone="bad" if "error" in levels else "warning" if levels else None,
    )


def _badges_of(step: FlowStep) -> Iterator[str]:
    badges = {
        "skip": step.skip,
        "finally": step.is_final,
        "parallel": step.parallel,
        "if": step.condition and not isinstance(step, ConditionStep),
        f"{step.repeat:,} times": step.repeat > 1,
        "for each": step.for_each is not None,
        "until": step.until,
        f"retry {step.retries}": step.retries,
    }
    return (badge for badge, applies in badges.items() if applies)


def wash(tone: Token, strength: float) -> QColor:
    colour = theme.colour(tone)
    colour.setAlphaF(strength)
    return colour


def paint_outline(painter: QPainter, card: Card) -> None:
    """The painter's origin is the card's corner. From far away, this is all that is painted."""
    lit = card.standing.tone if card.standing and card.standing.is_lit else None
    if card.is_selected or (card.standing and card.standing.is_current):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(wash("accent" if card.is_selected else lit or "accent", 0.3))
        painter.drawRoundedRect(_OUTLINE.adjusted(-4, -4, 4, 4), _RADIUS + 4, _RADIUS + 4)

    edge: Token = lit or ("accent" if card.is_selected else "outline")
    painter.setPen(QPen(theme.colour(edge), 1 if edge == "outline" else 1.5))
    painter.setBrush(theme.colour("raised"))
    painter.drawRoundedRect(_OUTLINE, _RADIUS, _RADIUS)

    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(wash(BLOCKS[card.kind].tone, 0.13))
    painter.drawRoundedRect(_TILE, 6, 6)


def paint_content(painter: QPainter, card: Card) -> None:
    block, standing = BLOCKS[card.kind], card.standing
    is_dim = card.is_skipped or (standing is not None and standing.tone == "faint")
    theme.icon(block.icon, "faint" if is_dim else block.tone).paint(painter, _TILE.adjusted(7, 7, -7, -7))

    first = Line(painter, QRect(54, 13, CARD_WIDTH - 64, 20), gap=4)
    if card.flaw_tone:
        first.icon("warning-fill", card.flaw_tone, size=14)
    first.text(card.name, "muted" if is_dim else "text", theme.text_font(13, QFont.Weight.DemiBold))

    second = Line(painter, QRect(54, 33, CARD_WIDTH - 64, 18), gap=5)
    if card.method:
        second.method(card.method, width=0)
    second.text(card.summary, "muted", theme.data_font(11))

    _paint_badges(painter, card.badges)
    if standing:
        _paint_standing(painter, standing)
    if card.has_breakpoint:
        painter.setPen(QPen(theme.colour("canvas"), 2))
        painter.setBrush(theme.colour("bad_fill"))
        painter.drawEllipse(QPointF(2, 2), 7, 7)


def _paint_badges(painter: QPainter, badges: Sequence[str]) -> None:
    """They sit on the lower edge, so that every card has one size."""
    painter.setFont(theme.text_font(10, QFont.Weight.Medium))
    left = 12
    for badge in badges:
        area = QRectF(left, CARD_HEIGHT - _BADGE_HEIGHT / 2, _width_of(painter, badge) + 12, _BADGE_HEIGHT)
        _paint_pill(painter, area, "outline")
        painter.setPen(theme.colour("muted"))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, badge)
        left += round(area.width()) + 4


def _paint_standing(painter: QPainter, standing: Standing) -> None:
    font, text = theme.text_font(10, QFont.Weight.DemiBold), standing.detail or standing.word
    painter.setFont(font)
    width = _width_of(painter, text) + 29
    area = QRect(CARD_WIDTH - 10 - width, -9, width, 18)
    _paint_pill(painter, QRectF(area), standing.tone if standing.is_lit else "outline")

    tone: Token = standing.tone if standing.is_lit else "muted"
    line = Line(painter, area.adjusted(4, 0, 0, 0), gap=3)
    line.icon(standing.icon, tone, size=14)
    line.text(text, tone, font)


def _paint_pill(painter: QPainter, area: QRectF, edge: Token) -> None:
    painter.setPen(theme.colour(edge))
    painter.setBrush(theme.colour("raised"))
    painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)


def _width_of(painter: QPainter, text: str) -> int:
    return painter.fontMetrics().horizontalAdvance(text)
