"""A flow as shapes: where each card, link, note and frame lies, and what is under a point."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from sendoff.gui.designer.layout import CARD_HEIGHT, CARD_WIDTH, Position, positions_of
from sendoff.model.flows.files import Flow, Frame, Note
from sendoff.model.flows.graph import Graph, Node, placing_of
from sendoff.model.flows.steps import ConditionStep

FRAME_TITLE_HEIGHT = 28
GRIP = 16
"""The corner by which a note is resized."""

_FRAME_MARGIN = 20
_PORT_REACH = 12
_LINK_REACH = 6
_BRANCH_OFFSET = 14
_DETOUR = 24
_BEND = 10
_BRANCH_LABEL = 18
_CLEARANCE = 36


class Handle(NamedTuple):
    """Something that can be selected."""

    kind: Literal["step", "link", "note", "frame"]
    key: str
    source: str = ""
    """For a link, the step that `key` waits for."""


@dataclass(frozen=True)
class Port:
    """Where links leave a step. A condition has one for each branch."""

    key: str
    when: bool | None = None


@dataclass(frozen=True)
class Link:
    port: Port
    target: str
    is_named: bool
    """False if the step only waits for being next in the file."""

    start: QPointF
    end: QPointF
    level: float | None = None
    """For a link that leads back, the height at which it does."""

    @property
    def handle(self) -> Handle:
        return Handle("link", self.target, self.port.key)

    @cached_property
    def path(self) -> QPainterPath:
        return path_between(self.start, self.end, self.level, self.port.when)

    @cached_property
    def area(self) -> QRectF:
        return self.path.controlPointRect().adjusted(0, -1, 0, 1)  # a level one would have no height


class Diagram:
    def __init__(self, flow: Flow, graph: Graph) -> None:
        self.graph = graph
        self._made_from: object = _shaping(flow)
        self.positions = positions_of(graph, flow.layout.positions)
        self.notes = {note.id: note for note in flow.layout.notes}
        self.frames = {frame.id: frame for frame in flow.layout.frames}
        self.cards = {key: card_at(self.positions[key]) for key in graph.nodes}
        self.links = {link.handle: link for node in graph.nodes.values() for link in self._links_to(node)}

    def __contains__(self, handle: Handle) -> bool:
        boxes: dict[str, Container[str]] = {"step": self.cards, "note": self.notes, "frame": self.frames}
        return handle in self.links if handle.kind == "link" else handle.key in boxes[handle.kind]

    def following(self, flow: Flow, graph: Graph) -> "Diagram":
        """The diagram after an edit. Most typing changes no shape, and then it is this one."""
        if _shaping(flow) != self._made_from:
            return Diagram(flow, graph)
        self.graph = graph
        self.notes = {note.id: note for note in flow.layout.notes}  # a drag that was given up changed one
        return self

    def move(self, positions: Mapping[str, Position]) -> None:
        """Only the shapes, while the steps are being dragged."""
        self._made_from = None
        self.positions |= positions
        self.cards |= {key: card_at(place) for key, place in positions.items()}
        followers = (follower for key in positions for follower in self.graph.followers[key])
        for key in {*positions, *followers}:
            self.links |= {link.handle: link for link in self._links_to(self.graph.nodes[key])}

    def ports_of(self, key: str) -> dict[Port, QPointF]:
        branches = (True, False) if isinstance(self.graph.nodes[key].step, ConditionStep) else (None,)
        return {Port(key, when): self.point_of(Port(key, when)) for when in branches}

    def point_of(self, port: Port) -> QPointF:
        card = self.cards[port.key]
        offset = {True: -_BRANCH_OFFSET, False: _BRANCH_OFFSET, None: 0}[port.when]
        return QPointF(card.right(), card.center().y() + offset)

    def entry_of(self, key: str) -> QPointF:
        return QPointF(self.cards[key].left(), self.cards[key].center().y())

    def members_of(self, frame: Frame) -> list[str]:
        return [key for name in frame.steps for key in self.graph.keys_called(name)]

    def area_of(self, handle: Handle) -> QRectF:
        match handle.kind:
            case "step":
                return self.cards[handle.key]
            case "link":
                return self.links[handle].area
            case "note":
                return note_area(self.notes[handle.key])
            case "frame":
                inside = _around(self.cards[key] for key in self.members_of(self.frames[handle.key]))
                top, rest = -FRAME_TITLE_HEIGHT - _FRAME_MARGIN / 2, _FRAME_MARGIN
                return inside if inside.isEmpty() else inside.adjusted(-rest, top, rest, rest)

    def annotations(self) -> list[Handle]:
        """From the back to the front."""
        return [*(Handle("frame", key) for key in self.frames), *(Handle("note", key) for key in self.notes)]

    def boxes(self) -> list[Handle]:
        """All but the links."""
        return [*self.annotations(), *(Handle("step", key) for key in self.cards)]

    @property
    def bounds(self) -> QRectF:
        return _around(map(self.area_of, self.boxes()))

    def port_at(self, point: QPointF) -> Port | None:
        reach = QRectF(point, point).adjusted(-_PORT_REACH, -_PORT_REACH, _PORT_REACH, _PORT_REACH)
        near = (key for key, card in reversed(self.cards.items()) if card.intersects(reach))
        return next(
            (port for key in near for port, at in self.ports_of(key).items() if reach.contains(at)), None
        )

    def step_at(self, point: QPointF) -> str | None:
        """Its entry counts as part of it."""
        cards = reversed(self.cards.items())
        return next(
            (key for key, card in cards if card.adjusted(-_PORT_REACH, 0, 0, 0).contains(point)), None
        )

    def handle_at(self, point: QPointF) -> Handle | None:
        """A frame is held by its title, so that a drag inside it can select."""
        if key := self.step_at(point):
            return Handle("step", key)
        if link := next((link for link in self.links.values() if _is_near(link, point)), None):
            return link.handle
        for handle in reversed(self.annotations()):
            area = self.area_of(handle)
            if area.contains(point) and (
                handle.kind == "note" or point.y() < area.top() + FRAME_TITLE_HEIGHT
            ):
                return handle
        return None

    def neighbour(self, origin: Handle, direction: QPointF) -> Handle | None:
        """The nearest card or note that way. One that is straight ahead counts as nearer."""
        start, distances = self.area_of(origin).center(), {}
        for handle in self.boxes():
            way = self.area_of(handle).center() - start
            ahead = QPointF.dotProduct(way, direction)
            if ahead > 0 and handle.kind != "frame":
                distances[handle] = ahead + 3 * (way - direction * ahead).manhattanLength()
        return min(distances, key=distances.__getitem__, default=None)

    def _links_to(self, node: Node) -> Iterator[Link]:
        for key in node.waits_for:
            is_branch = key == node.branch_of
            port = Port(key, node.step.when if is_branch else None)
            start, end = self.point_of(port), self.entry_of(node.key)
            yield Link(port, node.key, is_branch or key in node.requires, start, end, self._level(start, end))

    def _level(self, start: QPointF, end: QPointF) -> float | None:
        """For a link that leads back and down, the lowest height above its end at which it meets no card."""
        if end.x() >= start.x():
            return None
        level = end.y() - CARD_HEIGHT / 2 - _CLEARANCE
        tops = (y for x, y in self.positions.values() if end.x() - CARD_WIDTH < x < start.x() and y < end.y())
        for top in sorted(tops, reverse=True):
            if top - _CLEARANCE < level < top + CARD_HEIGHT + _BEND:
                level = top - _CLEARANCE
        return level if level > start.y() else None


def _shaping(flow: Flow) -> object:
    return flow.layout, list(map(placing_of, flow.tests))


def card_at(position: Position) -> QRectF:
    return QRectF(*position, CARD_WIDTH, CARD_HEIGHT)


def note_area(note: Note) -> QRectF:
    return QRectF(note.x, note.y, note.width, note.height)


def path_between(
    start: QPointF, end: QPointF, level: float | None = None, when: bool | None = None
) -> QPainterPath:
    """A curve, or for a link that leads back, a way round."""
    path = QPainterPath(start)
    if end.x() >= start.x():
        pull = QPointF(max((end.x() - start.x()) / 2, _DETOUR), 0)
        path.cubicTo(start + pull, end - pull, end)
        return path

    level = max(start.y(), end.y()) + CARD_HEIGHT / 2 + _CLEARANCE if level is None else level
    apart = _BEND if when else 0  # so that the two branches do not run as one line
    past_label = 0 if when is None else _BRANCH_LABEL
    right, left, level = (
        start.x() + _DETOUR + past_label + apart,
        end.x() - _DETOUR - (_BEND if when is False else 0),
        level + apart,
    )
    corners = [QPointF(right, start.y()), QPointF(right, level), QPointF(left, level), QPointF(left, end.y())]
    for (before, corner), after in zip(pairwise([start, *corners]), [*corners[1:], end], strict=True):
        path.lineTo(_towards(corner, before))
        path.quadTo(corner, _towards(corner, after))
    path.lineTo(end)
    return path


def _towards(corner: QPointF, other: QPointF) -> QPointF:
    line = QLineF(corner, other)
    line.setLength(min(_BEND, line.length() / 2))
    return line.p2()


def _is_near(link: Link, point: QPointF) -> bool:
    if not link.area.adjusted(-_LINK_REACH, -_LINK_REACH, _LINK_REACH, _LINK_REACH).contains(point):
        return False
    stroker = QPainterPathStroker()
    stroker.setWidth(2 * _LINK_REACH)
    return stroker.createStroke(link.path).contains(point)


def _around(areas: Iterable[QRectF]) -> QRectF:
    whole = QRectF()
    for area in areas:
        whole = whole.united(area)
    return whole
