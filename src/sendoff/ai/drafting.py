"""Flows for a collection or a folder, drafted with no model."""

from sendoff.contracts.generating.drafts import draft_flows
from sendoff.contracts.generating.saved_requests import CollectionSource
from sendoff.contracts.generating.sources import status_check
from sendoff.flows.adopting import steps_with_extracts
from sendoff.model.errors import UsageError
from sendoff.model.flows.edits import add_steps
from sendoff.model.flows.files import Flow
from sendoff.workspace.outline import Node
from sendoff.workspace.workspace import Workspace


def drafted_flows(workspace: Workspace, place: Node) -> tuple[list[Flow], list[str]]:
    """A round trip for each resource, or else the requests in their order. With notes on what is left out."""
    source = CollectionSource(workspace, place.lineage[0])
    try:
        draft = draft_flows(source, [place.name] if place.kind == "folder" else [])
    except UsageError:
        note = "Nothing here is created and then reached by its id, so the draft takes each request in turn."
        return [_in_order(workspace, place)], [note]
    return [it for it in draft.files.values() if isinstance(it, Flow)], draft.notes


def _in_order(workspace: Workspace, place: Node) -> Flow:
    nodes, steps = place.requests(), []
    for node, step in zip(nodes, steps_with_extracts(workspace, nodes, set()), strict=True):
        request = workspace.collections.request(node)
        is_checked = request.assertions or request.test_script or request.protocol != "http"
        steps.append(step if is_checked else step.replace(assertions=(status_check([]),)))
    return add_steps(Flow(name=place.name), steps, chain=False)
