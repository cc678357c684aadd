"""What each edit does to the order of a flow's steps, and to its layout."""

import pytest

from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.flows import annotations, edits
from sendoff.model.flows.files import Flow
from sendoff.model.flows.graph import Graph


def flow_of(*steps: str | dict[str, Json], **keys: Json) -> Flow:
    tests = [{"id": step, "ms": 1} if isinstance(step, str) else step for step in steps]
    return Flow.model_validate({"tests": tests} | keys)


def links(flow: Flow) -> dict[str, str]:
    return {key: " ".join(node.waits_for) for key, node in Graph(flow.tests).nodes.items()}


def test_added_steps_are_chained_or_fan_out_and_get_ids_of_their_own() -> None:
    steps = [edits.read_step({"name": "A", "ms": 1})] * 2

    assert links(edits.add_steps(flow_of("a", "b"), steps, "a")) == {
        "a": "",
        "b": "a",
        "a-2": "a",
        "a-3": "a-2",
    }
    assert links(edits.add_steps(flow_of("a", "b"), steps, "a", chain=False))["a-3"] == "a"


def test_a_chain_leaves_a_parallel_group_and_a_finally_step_to_their_own_order() -> None:
    keys: dict[str, dict[str, Json]] = {
        "b": {"parallel": "x"},
        "c": {"parallel": "x"},
        "d": {"finally": True},
        "e": {},
    }
    steps = [edits.read_step({"id": key, "ms": 1} | more) for key, more in keys.items()]

    assert links(edits.add_steps(flow_of("a"), steps)) == {"a": "", "b": "a", "c": "a", "d": "", "e": "b c"}


def test_a_new_step_does_not_take_over_the_links_of_its_namesake() -> None:
    flow = flow_of({"id": "a", "name": "Wait", "ms": 1}, {"id": "b", "ms": 1, "dependsOn": "Wait"})

    assert links(edits.add_steps(flow, [edits.read_step({"name": "Wait", "ms": 2})]))["b"] == "a"
    with pytest.raises(SendoffError, match='a step "b" already'):
        edits.add_steps(flow, [edits.read_step({"id": "b", "ms": 2})])


def test_a_link_to_a_step_further_down_swaps_the_two_in_the_order() -> None:
    assert links(edits.connect(flow_of("z", "a", "b"), "b", "a")) == {"z": "", "a": "b", "b": "z"}


@pytest.mark.parametrize(("source", "target"), [("b", "a"), ("a", "a")])
def test_a_link_that_makes_a_cycle_is_refused(source: str, target: str) -> None:
    with pytest.raises(SendoffError, match="wait for each other"):
        edits.connect(flow_of("a", {"id": "b", "ms": 1, "dependsOn": "a"}), source, target)


def test_steps_without_a_name_get_ids_when_they_are_linked() -> None:
    flow = edits.connect(flow_of({"ms": 1}, {"ms": 2, "dependsOn": []}, {"ms": 3}), "step-1", "step-3")

    assert links(flow) == {"delay-2": "", "delay": "", "step-3": "delay delay-2"}


def test_a_branch_is_joined_and_left_and_outlasts_a_link_to_another_condition() -> None:
    flow = edits.connect(flow_of({"id": "x", "if": "a"}, {"id": "y", "if": "b"}, "c"), "x", "c", False)
    assert Graph(edits.connect(flow, "y", "c").tests).nodes["c"].branch_of == "x"

    assert edits.disconnect(flow, "x", "c").tests[2].when is None
    assert edits.remove_steps(flow, ["x"]).tests[1].when is None
    with pytest.raises(SendoffError, match="is no condition"):
        edits.connect(flow, "c", "y", True)


def test_links_positions_and_frames_follow_a_rename_and_a_removal() -> None:
    flow = annotations.place_steps(flow_of("a", {"id": "b", "ms": 1, "dependsOn": "a"}), {"a": (1, 2)})
    renamed = edits.update_step(annotations.add_frame(flow, ["a"]), "a", {"id": "first"})

    assert links(renamed)["b"] == "first"
    assert renamed.layout.as_written() == {
        "positions": {"first": (1, 2)},
        "frames": ({"id": "frame-1", "steps": ("first",)},),
    }
    assert edits.remove_steps(renamed, ["first"]).as_written() == {
        "tests": ({"id": "b", "dependsOn": (), "ms": 1},)
    }


def test_a_body_takes_the_place_of_json_and_an_unknown_key_names_the_likely_one() -> None:
    flow = flow_of({"id": "a", "url": "/", "json": {"n": 1}})

    assert "json" not in edits.update_step(flow, "a", {"body": "text"}).tests[0].as_written()
    with pytest.raises(SendoffError) as refusal:
        edits.update_step(flow, "a", {"header": {}})
    assert "headers" in refusal.value.problem.hint


def test_notes_and_frames_are_added_changed_and_removed() -> None:
    flow = annotations.add_note(annotations.add_note(flow_of("a", "b"), text="one"), text="two", x=5)
    flow = annotations.remove_note(annotations.update_note(flow, "note-2", color="red"), "note-1")
    flow = annotations.update_frame(annotations.add_frame(flow, ["a"], title="T"), "frame-1", ["a", "b"])

    assert flow.layout.as_written() == {
        "notes": ({"id": "note-2", "text": "two", "x": 5, "color": "red"},),
        "frames": ({"id": "frame-1", "title": "T", "steps": ("a", "b")},),
    }
    assert not annotations.remove_frame(flow, "frame-1").layout.frames
    with pytest.raises(SendoffError, match="note-9"):
        annotations.remove_note(flow, "note-9")
    with pytest.raises(SendoffError, match="color"):
        annotations.add_note(flow, color="plaid")
