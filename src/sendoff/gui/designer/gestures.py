"""What a drag on the canvas can be. Points are in the diagram's coordinates."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QApplication

from sendoff.gui.designer.camera import Camera
from sendoff.gui.designer.cards import wash
from sendoff.gui.designer.diagram import Diagram, Handle, Port, path_between
from sendoff.gui.designer.editing import Editing, snapped
from sendoff.gui.designer.selection import Selection
from sendoff.gui.look import theme

_SMALLEST_NOTE = 48


def is_a_drag(way: QPoint | QPointF) -> bool:
    """Whether the pointer has gone too far, since the press, for that to be a click."""
    return way.manhattanLength() >= QApplication.startDragDistance()


class Gesture:
    """It changes only the diagram's shapes until it is finished, so it can be dropped at any time."""

    def follow(self, point: QPointF) -> None:
        raise NotImplementedError

    def finish(self) -> None: ...

    def paint(self, painter: QPainter) -> None: ...


class Panning(Gesture):
    def __init__(self, camera: Camera, start: QPointF) -> None:
        self._camera = camera
        self._held = start

    def follow(self, point: QPointF) -> None:
        self._camera.pan((point - self._held) * self._camera.zoom)


class Moving(Gesture):
    """A frame takes its steps along."""

    def __init__(self, diagram: Diagram, editing: Editing, handles: Iterable[Handle], start: QPointF) -> None:
        self._diagram = diagram
        self._editing = editing
        self._start = start
        self._steps: dict[str, tuple[int, int]] = {}
        self._notes = []
        for handle in handles:
            if handle.kind == "note":
                self._notes.append(diagram.notes[handle.key])
            elif handle.kind == "step":
                self._steps[handle.key] = diagram.positions[handle.key]
            elif handle.kind == "frame":
                members = diagram.members_of(diagram.frames[handle.key])
                self._steps |= {key: diagram.positions[key] for key in members}

    def follow(self, point: QPointF) -> None:
        across, down = snapped(point - self._start)
        self._diagram.move({key: (x + across, y + down) for key, (x, y) in self._steps.items()})
        self._diagram.notes |= {it.id: it.replace(x=it.x + across, y=it.y + down) for it in self._notes}

    def finish(self) -> None:
        positions = {key: self._diagram.positions[key] for key in self._steps}
        notes = [self._diagram.notes[note.id] for note in self._notes]
        if (positions, notes) != (self._steps, self._notes):
            self._editing.place(positions, notes)


class Resizing(Gesture):
    def __init__(self, diagram: Diagram, editing: Editing, note_id: str) -> None:
        self._notes = diagram.notes
        self._editing = editing
        self._id = note_id

    def follow(self, point: QPointF) -> None:
        note = self._notes[self._id]
        width, height = (max(side, _SMALLEST_NOTE) for side in snapped(point - QPointF(note.x, note.y)))
        self._notes[self._id] = note.replace(width=width, height=height)

    def finish(self) -> None:
        self._editing.place({}, [self._notes[self._id]])


class Linking(Gesture):
    def __init__(
        self, diagram: Diagram, editing: Editing, port: Port, offer_steps: Callable[[Port, QPointF], None]
    ) -> None:
        """`offer_steps` is for a link that is let go where there is no step."""
        self._diagram = diagram
        self._editing = editing
        self.port = port
        self._offer_steps = offer_steps
        self._point = diagram.point_of(port)

    def follow(self, point: QPointF) -> None:
        self._point = point

    def finish(self) -> None:
        target = self._diagram.step_at(self._point)
        if target is None:
            self._offer_steps(self.port, self._point)
        elif target != self.port.key:
            self._editing.connect_steps(self.port, target)

    def paint(self, painter: QPainter) -> None:
        target = self._diagram.step_at(self._point)
        pen, end = QPen(theme.colour("accent"), 2), self._point
        if target and target != self.port.key:
            end = self._diagram.entry_of(target)
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self._diagram.cards[target], 8, 8)

        start = self._diagram.point_of(self.port)
        painter.strokePath(path_between(start, end), pen)
        painter.setPen(pen)
        painter.setBrush(theme.colour("accent"))
        for point in (start, end):
            painter.drawEllipse(point, 4, 4)


class Banding(Gesture):
    """Adds the steps and notes that it touches to what was selected."""

    def __init__(self, diagram: Diagram, selection: Selection, start: QPointF) -> None:
        self._diagram = diagram
        self._selection = selection
        self._before = selection.handles
        self._start = start
        self._band = QRectF()

    def follow(self, point: QPointF) -> None:
        self._band = QRectF(self._start, point).normalized()
        boxes = (handle for handle in self._diagram.boxes() if handle.kind != "frame")
        self._selection.choose(
            [*self._before, *(it for it in boxes if self._diagram.area_of(it).intersects(self._band))]
        )

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(theme.colour("accent"), 0))
        painter.setBrush(wash("accent", 0.08))
        painter.drawRect(self._band)
