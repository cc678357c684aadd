"""Land an Arazzo document's workflows in the workspace: all of their files, or none."""

from dataclasses import dataclass

from sendoff.contracts.arazzo.documents import Arazzo
from sendoff.contracts.arazzo.reading import WorkflowReader
from sendoff.contracts.arazzo.sources import Sources
from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.model.documents import Environment, Manifest
from sendoff.model.entries import values_of
from sendoff.model.flows.files import Flow
from sendoff.safety.placeholders import Placeholder
from sendoff.workspace.flow_places import FOLDER
from sendoff.workspace.naming import distinct_stems, slug
from sendoff.workspace.transaction import transaction

_PLACE = f"{FOLDER}/arazzo"


@dataclass(frozen=True)
class ArazzoPlan:
    flows: dict[str, Flow]
    documents: dict[str, bytes]
    placeholders: list[Placeholder]
    notes: list[str]


def plan_arazzo(session: Session, document: Arazzo, sources: Sources) -> ArazzoPlan:
    """It replaces no file."""
    workspace = session.workspace
    ids = [workflow.workflow_id for workflow in document.workflows]
    locations = _free_locations(session, distinct_stems(map(slug, ids)))
    files = {key: location.rpartition("/")[2] for key, location in zip(ids, locations, strict=True)}
    owners: list[Manifest | Environment] = [workspace.manifest(), *workspace.environments.usable()]
    shared = {name for owner in owners for name in values_of(owner.variables)}

    readers = [WorkflowReader(document, workflow, sources, files) for workflow in document.workflows]
    flows = [reader.flow(shared) for reader in readers]
    placeholders = placeholders_for(session, *flows)
    cleaned = [without_credentials(flow, placeholders) for flow in flows]

    notes = [f'The source "{it.name}" was not found. Import {it.url}, or fetch it.' for it in sources.missing]
    notes += [f'The source "{name}" is {api.spec}.' for name, api in sources.apis.items()]
    notes += [note for reader in readers for note in reader.notes()]
    return ArazzoPlan(
        dict(zip(locations, cleaned, strict=True)), sources.new_documents, placeholders.found, notes
    )


def land(session: Session, plan: ArazzoPlan) -> None:
    store = session.workspace.store
    with transaction(store, "the import") as change:
        for location, content in plan.documents.items():
            change.write_bytes(store.path(location), content)
        for location, flow in plan.flows.items():
            change.write(store.path(location), flow)


def _free_locations(session: Session, stems: list[str]) -> list[str]:
    """They call each other by name, so if one name is taken, all go to a folder of their own."""
    tests, folder, number = session.workspace.tests, _PLACE, 1
    while any(tests.exists(f"{folder}/{stem}.yaml") for stem in stems):
        number += 1
        folder = f"{_PLACE}/{number}"
    return [f"{folder}/{stem}.yaml" for stem in stems]
