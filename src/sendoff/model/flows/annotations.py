"""Changes to what a flow has besides its steps: their places on the canvas, notes, frames and its output."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import TypeVar

from pydantic import ValidationError

from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import F, with_handle
from sendoff.model.flows.files import Frame, Note
from sendoff.model.flows.graph import Graph
from sendoff.model.validation import explain

A = TypeVar("A", Note, Frame)


def place_steps(flow: F, positions: Mapping[str, tuple[int, int]]) -> F:
    """The steps that are not named stay where they are."""
    graph = Graph(flow.tests)
    placed = {graph.find(name).key: (x, y) for name, (x, y) in positions.items()}
    return _with_layout(flow, positions=flow.layout.positions | placed)


def forget_positions(flow: F) -> F:
    """The canvas lays the steps out by itself again."""
    return _with_layout(flow, positions={})


def add_note(flow: F, **keys: Json) -> F:
    """It is the last of `layout.notes`. Without an `id`, it is given one."""
    return _with_layout(flow, notes=_added(Note, flow.layout.notes, keys))


def update_note(flow: F, note_id: str, **changes: Json) -> F:
    return _with_layout(flow, notes=_updated(Note, flow.layout.notes, note_id, changes))


def remove_note(flow: F, note_id: str) -> F:
    return _with_layout(flow, notes=_without(Note, flow.layout.notes, note_id))


def add_frame(flow: F, steps: Iterable[str], **keys: Json) -> F:
    """It is the last of `layout.frames`. Without an `id`, it is given one."""
    flow, handles = _framed(flow, steps)
    return _with_layout(flow, frames=_added(Frame, flow.layout.frames, keys | {"steps": handles}))


def update_frame(flow: F, frame_id: str, steps: Iterable[str] | None = None, **changes: Json) -> F:
    if steps is not None:
        flow, changes["steps"] = _framed(flow, steps)
    return _with_layout(flow, frames=_updated(Frame, flow.layout.frames, frame_id, changes))


def remove_frame(flow: F, frame_id: str) -> F:
    """Its steps stay."""
    return _with_layout(flow, frames=_without(Frame, flow.layout.frames, frame_id))


def set_output(flow: F, output: Mapping[str, Json]) -> F:
    """In place of all that it returned before."""
    return flow.replace(output=dict(output))


def _framed(flow: F, steps: Iterable[str]) -> tuple[F, list[str]]:
    graph, handles = Graph(flow.tests), []
    for position in dict.fromkeys(graph.find(name).position for name in steps):
        flow, handle = with_handle(flow, position)
        handles.append(handle)
    if not handles:
        raise UsageError("invalid_frame", "A frame goes around steps, and none was named.", "Name its steps.")
    return flow, handles


def _added(model: type[A], present: Sequence[A], keys: dict[str, Json]) -> tuple[A, ...]:
    noun, taken = model.__name__.lower(), {it.id for it in present}
    if keys.get("id") in taken:
        message = f'There is a {noun} "{keys["id"]}" already.'
        raise UsageError("duplicate_id", message, "Leave the id out, or update that one.")
    free = next(name for number in count(1) if (name := f"{noun}-{number}") not in taken)
    return tuple(chain(present, [_read(model, keys | {"id": keys.get("id") or free})]))


def _updated(model: type[A], present: Sequence[A], name: str, changes: dict[str, Json]) -> tuple[A, ...]:
    found = _find(model, present, name)
    return tuple(_read(model, it.as_written() | changes) if it is found else it for it in present)


def _without(model: type[A], present: Sequence[A], name: str) -> tuple[A, ...]:
    found = _find(model, present, name)
    return tuple(it for it in present if it is not found)


def _find(model: type[A], present: Sequence[A], name: str) -> A:
    found = next((it for it in present if it.id == name), None)
    if found is None:
        raise NotFoundError(model.__name__.lower(), name, [it.id for it in present])
    return found


def _read(model: type[A], keys: dict[str, Json]) -> A:
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        noun = model.__name__.lower()
        complaint = explain(error, model, whole=f"The {noun}")
        raise UsageError(f"invalid_{noun}", complaint.message, complaint.hint) from None


def _with_layout(flow: F, **changes: object) -> F:
    return flow.replace(layout=flow.layout.replace(**changes))
