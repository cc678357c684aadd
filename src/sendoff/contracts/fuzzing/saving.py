"""A finding's smallest case as a saved request, which fails until the fault is mended."""

import json
from typing import TypedDict

from sendoff.contracts.apis import Api
from sendoff.contracts.fuzzing.findings import KINDS, Finding, FuzzReport
from sendoff.contracts.fuzzing.inputs import Case, Inputs
from sendoff.model.documents import Check
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.wording import shortened
from sendoff.workspace.naming import distinct
from sendoff.workspace.outline import Node

FOLDER = "Fuzz findings"
_CASES = "cases"
_LONGEST_NAME = 100


class Reproduction(TypedDict):
    case: Case
    values: dict[str, Json]


def stored(reproductions: dict[str, Reproduction]) -> dict[str, str | None]:
    return {_CASES: json.dumps(reproductions)}


def save_finding(api: Api, finding_id: str, folder: str) -> Node:
    if api.collection is None:
        message = f"{api.name} has no collection to save a request in."
        raise UsageError("no_collection", message, "Bind the document to one first.")

    workspace, report = api.session.workspace, FuzzReport.latest(api)
    findings = {it.id: it for it in (report.findings if report else ())}
    if finding_id not in findings:
        raise NotFoundError("finding", finding_id, findings, "Only the latest fuzzing of an API is kept.")

    finding = findings[finding_id]
    kept: Reproduction = json.loads(workspace.shelf(FuzzReport.shelf).read(api.name)[_CASES])[finding_id]
    step = Inputs(api, api.endpoint(finding.endpoint), kept["values"]).step(kept["case"])
    with workspace.store.lock():
        siblings = workspace.collections.ensure_folder(api.collection, folder).children
        name = shortened(f"{finding.endpoint}: {finding.message}", _LONGEST_NAME)
        request = step.request.replace(
            name=distinct(name, (it.name for it in siblings)),
            description=f"{KINDS[finding.kind]}, found by fuzzing.",
            auth=None if step.auth == api.folder.auth else step.auth,
            assertions=(_check_for(finding),),
        )
        return workspace.collections.add_request(api.collection, folder, request)


def _check_for(finding: Finding) -> Check:
    if finding.kind == "server_error":
        return Check.model_validate({"type": "status", "expected": ["2xx", "3xx", "4xx"]})
    if finding.kind == "invalid_accepted":
        return Check.model_validate({"type": "status", "expected": "4xx"})
    return Check(type="openapi")
