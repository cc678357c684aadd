"""The edits that are made on the canvas. One that the flow refuses is reported, and changes nothing."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QObject, QPointF, Signal

from sendoff.gui.designer.diagram import Handle, Port
from sendoff.gui.designer.draft import Change, FlowDraft
from sendoff.gui.designer.layout import ACROSS, DOWN, Position, free_place
from sendoff.gui.designer.scene import Scene
from sendoff.gui.designer.selection import Selection
from sendoff.model.errors import SendoffError
from sendoff.model.flows import annotations, edits, group_edits
from sendoff.model.flows.files import Flow, Note
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.steps import FlowStep

GRID = 8

_DROPPED_IN_A_ROW = 4


def snapped(point: QPointF) -> Position:
    return round(point.x() / GRID) * GRID, round(point.y() / GRID) * GRID


class Editing(QObject):
    refused = Signal(object)
    """Carries a `Problem`."""

    added = Signal()
    """What was added is selected."""

    def __init__(self, parent: QObject, draft: FlowDraft, scene: Scene, selection: Selection) -> None:
        super().__init__(parent)
        self._draft = draft
        self._scene = scene
        self._selection = selection

    def add(self, steps: Sequence[FlowStep], after: Port | None = None, at: Position | None = None) -> None:
        """Without a place, they get one only from the automatic layout."""
        origin = self._draft.graph.nodes.get(after.key) if after else None
        if origin and origin.step.is_final:
            steps = [step.replace(is_final=True) for step in steps]

        def change(flow: Flow) -> Flow:
            grown = edits.add_steps(self._pinned(flow) if at else flow, steps, after.key if after else None)
            keys = [step.id for step in grown.tests[len(flow.tests) :]]
            if origin and after and after.when is not None:
                source = list(Graph(grown.tests).nodes)[origin.position]
                grown = edits.connect(grown, source, keys[0], after.when)
            return annotations.place_steps(grown, self._places_from(at, keys)) if at else grown

        if steps and self._apply(change):
            self._select_last(len(steps))

    def connect_steps(self, port: Port, target: str) -> None:
        self._apply(lambda flow: edits.connect(flow, port.key, target, port.when))

    def place(self, positions: Mapping[str, Position], notes: Iterable[Note]) -> None:
        def change(flow: Flow) -> Flow:
            flow = annotations.place_steps(self._pinned(flow), positions) if positions else flow
            for note in notes:
                flow = annotations.update_note(
                    flow, note.id, x=note.x, y=note.y, width=note.width, height=note.height
                )
            return flow

        self._apply(change)

    def arrange(self) -> None:
        if self._draft.flow.layout.positions:
            self._apply(annotations.forget_positions)

    def delete(self) -> None:
        handles, steps = self._selection.handles, self._selection.steps

        def change(flow: Flow) -> Flow:
            for handle in handles:
                if handle.kind == "note":
                    flow = annotations.remove_note(flow, handle.key)
                elif handle.kind == "frame":
                    flow = annotations.remove_frame(flow, handle.key)
                elif handle.kind == "link" and not steps:
                    flow = edits.disconnect(flow, handle.source, handle.key)
            return edits.remove_steps(flow, steps) if steps else flow

        if self._apply(change):
            self._selection.choose(())

    def duplicate(self) -> None:
        keys, positions = set(self._selection.steps), self._scene.diagram.positions
        places = [positions[key] for key in self._draft.graph.nodes if key in keys]
        drop = max(y for _, y in places) - min(y for _, y in places) + DOWN

        def change(flow: Flow) -> Flow:
            grown = group_edits.duplicate_steps(flow, keys)
            if not flow.layout.positions:
                return grown
            copies = zip(grown.tests[len(flow.tests) :], places, strict=True)
            below = {copy.id: free_place((x, y + drop), positions.values()) for copy, (x, y) in copies}
            return annotations.place_steps(grown, below)

        if self._apply(change):
            self._select_last(len(keys))

    def toggle_parallel(self) -> None:
        self._apply(lambda flow: group_edits.toggle_parallel(flow, self._selection.steps))

    def toggle_finally(self) -> None:
        self._apply(lambda flow: group_edits.toggle_finally(flow, self._selection.steps))

    def add_note(self, at: Position) -> None:
        if self._apply(lambda flow: annotations.add_note(flow, text="A note", x=at[0], y=at[1])):
            self._selection.choose([Handle("note", self._draft.flow.layout.notes[-1].id)])
            self.added.emit()

    def add_frame(self) -> None:
        if self._apply(lambda flow: annotations.add_frame(flow, self._selection.steps, title="A frame")):
            self._selection.choose([Handle("frame", self._draft.flow.layout.frames[-1].id)])
            self.added.emit()

    def _apply(self, change: Change) -> bool:
        try:
            self._draft.change(change)
        except SendoffError as error:
            self.refused.emit(error.problem)
            return False
        return True

    def _pinned(self, flow: Flow) -> Flow:
        """Once one step is placed by hand, all keep their places, so that none jumps."""
        return annotations.place_steps(flow, self._scene.diagram.positions)

    def _places_from(self, first: Position, keys: Sequence[str]) -> dict[str, Position]:
        taken, places = list(self._scene.diagram.positions.values()), {}
        for number, key in enumerate(keys):
            row, column = divmod(number, _DROPPED_IN_A_ROW)
            places[key] = free_place((first[0] + column * ACROSS, first[1] + row * (DOWN + 5 * GRID)), taken)
            taken.append(places[key])
        return places

    def _select_last(self, count: int) -> None:
        self._selection.choose_steps(list(self._draft.graph.nodes)[-count:])
        self.added.emit()
