"""The canvas, as the mouse and the arrow keys work it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from sendoff.gui.designer.camera import Camera
from sendoff.gui.designer.diagram import GRIP, Diagram, Handle, Port
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.editing import Editing, snapped
from sendoff.gui.designer.gestures import Banding, Gesture, Linking, Moving, Panning, Resizing, is_a_drag
from sendoff.gui.designer.ground import DOT_SPACING, paint_ground, paint_landing
from sendoff.gui.designer.layout import CARD_HEIGHT, CARD_WIDTH, Position
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.scene import Scene
from sendoff.gui.designer.selection import Selection
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.targets import DropTarget
from sendoff.model.refs import Ref

_LEAST_OPENING_ZOOM = 0.6
_ZOOM_PER_WHEEL_UNIT = 1.0015
_Modifier = Qt.KeyboardModifier
_DIRECTIONS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Canvas(DropTarget):
    settled = Signal()
    """The selection is as the person wants it, with no button held down any more."""

    opened = Signal()
    """The person wants to edit what is selected."""

    steps_wanted = Signal(object, object)
    """Carries the `Port` that a new step is to follow, if any, and the position for it."""

    items_dropped = Signal(object, QPoint)
    menu_wanted = Signal(QPoint)

    def __init__(self, draft: FlowDraft, playback: Playback) -> None:
        super().__init__()
        self.selection = Selection(self)
        self.camera = Camera(self)
        self.scene = Scene(draft, playback, self.selection)
        self.editing = Editing(self, draft, self.scene, self.selection)
        self._gesture: Gesture | None = None
        self._pressed_at: QPointF | None = None
        """Until the pointer has moved far enough for a drag."""

        self.is_held = False
        self._landing: tuple[str, QPoint] | None = None

        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 160)
        draft.edited.connect(self._follow_edit)
        draft.reviewed.connect(self._follow_review)
        playback.changed.connect(self.update)
        self.camera.moved.connect(self.update)
        self.selection.changed.connect(self._follow_selection)

    @property
    def diagram(self) -> Diagram:
        return self.scene.diagram

    def visible_text(self) -> str:
        cards = (self.scene.card(key).description for key in self.diagram.cards)
        return "\n".join([*cards, *(note.text for note in self.diagram.notes.values())])

    def reveal_selection(self) -> None:
        if self.selection.handles:
            self.camera.reveal(self.diagram.area_of(self.selection.handles[-1]))

    def landing_at(self, point: QPoint) -> tuple[Port | None, Position | None]:
        """What is dropped on a step comes after that. Anywhere else, it lies where it is dropped."""
        place = self.camera.to_diagram(point)
        if key := self.diagram.step_at(place):
            return next(iter(self.diagram.ports_of(key))), None
        return None, snapped(place - QPointF(CARD_WIDTH, CARD_HEIGHT) / 2)

    def show_landing(self, label: str, point: QPoint) -> None:
        self._landing = label, point
        self.update()

    def hide_landing(self) -> None:
        self._landing = None
        self.update()

    def take_items(self, refs: list[Ref], point: QPoint) -> None:
        self.items_dropped.emit(refs, point)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._gesture:
            event.accept()  # Esc is for the drag, and no other key may change what is being dragged
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tooltip(self._tooltip_at(event.pos())), self)
        elif (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.camera.zoom_by(1 + event.value(), event.position())
        else:
            return super().event(event)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture:  # a second button must not leave a card half moved
            return
        point = self.camera.to_diagram(event.position())
        self._pressed_at, self.is_held = event.position(), event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = self._begin(point, is_adding=bool(event.modifiers()))
        elif event.button() == Qt.MouseButton.MiddleButton:
            self._gesture = Panning(self.camera, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.camera.to_diagram(event.position())
        if self._gesture is None:
            self.setCursor(self._cursor_at(point))
        elif self._pressed_at is None or is_a_drag(event.position() - self._pressed_at):
            self._pressed_at = None
            self._gesture.follow(point)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.buttons():
            return
        gesture, self._gesture = self._gesture, None
        if gesture and self._pressed_at is None:
            gesture.finish()
        elif isinstance(gesture, Linking):
            self.steps_wanted.emit(gesture.port, None)
        elif gesture and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            clicked = self.diagram.handle_at(self.camera.to_diagram(event.position()))
            self.selection.choose([clicked] if clicked else [])
        self.is_held = False
        self.update()
        QTimer.singleShot(0, self, self.settled.emit)  # so that the canvas is painted before a form is built

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.selection.handles:
            self.opened.emit()
        else:
            self.steps_wanted.emit(*self.landing_at(event.position().toPoint()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _Modifier.ControlModifier:
            self.camera.zoom_by(_ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y(), event.position())
        else:
            by = QPointF(event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta())
            self.camera.pan(
                by.transposed() if event.modifiers() & _Modifier.ShiftModifier and not by.x() else by
            )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._gesture:
            return
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            handle = self.diagram.handle_at(self.camera.to_diagram(event.pos()))
            if handle not in self.selection.handles:
                self.selection.choose([handle] if handle else [])
        self.menu_wanted.emit(event.pos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture:
            if event.key() == Qt.Key.Key_Escape:
                self._renew()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() in _DIRECTIONS:
            self._go(_DIRECTIONS[event.key()], event.modifiers())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The inspector must not move a card that was just clicked.
        is_covered = self.selection.handles and event.size().width() < event.oldSize().width()
        if not (self.camera.is_steered or is_covered):
            self.camera.fit(self.diagram.bounds, _LEAST_OPENING_ZOOM)
        self.reveal_selection()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_ground(painter, self.rect(), self.camera)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            painter.translate(self.camera.origin)
            painter.scale(self.camera.zoom, self.camera.zoom)
            self.scene.paint(painter, self.camera.in_view, self.camera.zoom)
            if self._gesture and self._pressed_at is None:
                self._gesture.paint(painter)
            if self._landing:
                label, point = self._landing
                paint_landing(painter, self.diagram, label, *self.landing_at(point))

    def _begin(self, point: QPointF, *, is_adding: bool) -> Gesture | None:
        diagram, selection = self.diagram, self.selection
        if port := diagram.port_at(point):
            return Linking(diagram, self.editing, port, self._offer_steps)
        handle = diagram.handle_at(point)
        if handle is None:
            return Banding(diagram, selection, point) if is_adding else Panning(self.camera, point)
        if is_adding:
            selection.toggle(handle)
            return None

        if handle not in selection.handles:
            selection.choose([handle])
        if self._is_grip(handle, point):
            return Resizing(diagram, self.editing, handle.key)
        return Moving(diagram, self.editing, selection.handles, point)

    def _offer_steps(self, port: Port, point: QPointF) -> None:
        self.steps_wanted.emit(port, snapped(point - QPointF(0, CARD_HEIGHT / 2)))

    def _go(self, direction: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        """To the next card. Shift keeps those before, and Ctrl moves them instead."""
        handles = self.selection.handles
        if modifiers & _Modifier.ControlModifier:
            moving = Moving(self.diagram, self.editing, handles, QPointF())
            moving.follow(direction * DOT_SPACING)
            moving.finish()
        elif not handles:
            self.selection.choose_steps(list(self.diagram.cards)[:1])
        elif found := self.diagram.neighbour(handles[-1], direction):
            kept = [it for it in handles if it != found] if modifiers & _Modifier.ShiftModifier else []
            self.selection.choose([*kept, found])
        self.reveal_selection()

    def _is_grip(self, handle: Handle, point: QPointF) -> bool:
        corner = self.diagram.area_of(handle).bottomRight()
        return handle.kind == "note" and (corner - point).manhattanLength() < 2 * GRIP

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self.diagram.port_at(point):
            return Qt.CursorShape.CrossCursor
        handle = self.diagram.handle_at(point)
        if handle is None:
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.SizeFDiagCursor if self._is_grip(handle, point) else Qt.CursorShape.ArrowCursor

    def _tooltip_at(self, point: QPoint) -> str:
        handle = self.diagram.handle_at(self.camera.to_diagram(point))
        if handle and handle.kind == "link" and not self.diagram.links[handle].is_named:
            return "It waits because it is next in the file, and runs even if that step fails."
        return self._description_of(handle) if handle else ""

    def _description_of(self, handle: Handle) -> str:
        if handle.kind != "step":
            return ""
        findings = (finding.message for finding in self.scene.findings.get(handle.key, ()))
        return "\n".join([self.scene.card(handle.key).description, *findings])

    def _renew(self) -> None:
        """A drag cannot go on with shapes that are no longer the flow's."""
        self._gesture = None
        self.scene.renew()
        self.selection.choose(handle for handle in self.selection.handles if handle in self.diagram)
        self.update()

    def _follow_edit(self) -> None:
        self.camera.is_steered |= self.isVisible()  # what was just put somewhere must not jump
        self._renew()

    def _follow_review(self) -> None:
        self.scene.take_review()
        self.update()

    def _follow_selection(self) -> None:
        only = self.selection.only
        self.setAccessibleDescription(self._description_of(only) if only and only in self.diagram else "")
        self.update()
        if not self.is_held:
            self.settled.emit()
