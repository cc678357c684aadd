"""Put right what a security review found: credentials go to the keyring, and TLS checks come back on."""

from collections import defaultdict
from collections.abc import Sequence

from sendoff.engine.secret_management import save_secrets
from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.insight.documents import Source, read_documents
from sendoff.insight.security import Finding
from sendoff.model.base import Model
from sendoff.model.documents import Environment, Folder, Manifest, Request
from sendoff.model.entries import values_of
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.steps import HttpStep
from sendoff.model.tree import Step
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.flow_requests import FlowRequests
from sendoff.workspace.transaction import transaction

_SHARED = ("workspace", "environment")


def fix(session: Session, findings: Sequence[Finding]) -> list[str]:
    """Returns the new secrets' names. No value leaves a file before the keyring has it.

    All the credentials of a file go together. The caller holds the lock.
    """
    by_file = defaultdict[str, list[Finding]](list)
    for finding in findings:
        by_file[finding.file].append(finding)

    documents = read_documents(session.workspace)
    tests = (source.content.document for source in documents.of_kind("test"))
    placeholders = placeholders_for(session, *(it for it in tests if isinstance(it, Flow | Suite)))
    sources = [source for source in documents.sources if source.location in by_file]
    fixed = {
        source.location: _fixed_item(source, by_file[source.location], placeholders) for source in sources
    }

    secrets = {placeholder.name: placeholder.value for placeholder in placeholders.found}
    if secrets:  # they were sent in every environment, so they are the workspace's
        flows = (FlowFile(location, document=it) for location, it in fixed.items() if isinstance(it, Flow))
        steps = [
            *_steps(documents.sources, fixed),
            *FlowRequests(session.workspace.collections).sent_by(flows),
        ]
        save_secrets(session, secrets, None, steps, only_where_used=True)
    moved = {
        source.location: _save_variables(session, source, by_file[source.location]) for source in sources
    }

    # Saving a secret has named it in its owner's file, so those files are read again.
    rewrites = [
        source.becoming(
            _fixed_shared(source, by_file, moved) if source.kind in _SHARED else fixed[source.location]
        )
        for source in read_documents(session.workspace).sources
        if source.location in by_file
    ]
    with transaction(session.workspace.store, "the fixed files") as change:
        change.rewrite(rewrites)
    return [*secrets, *(name for names in moved.values() for name in names)]


def _fixed_item(source: Source, findings: list[Finding], placeholders: Placeholders) -> Model:
    document = _verifying(source.content.document, findings)
    if not any(finding.fix == "protect" for finding in findings):
        return document
    match document:
        case Request():
            return placeholders.request(document)
        case Folder():
            return placeholders.folder(document)
        case Flow() | Suite():
            return without_credentials(document, placeholders)
    return document


def _fixed_shared(source: Source, findings: dict[str, list[Finding]], moved: dict[str, list[str]]) -> Model:
    document = _verifying(source.content.document, findings[source.location])
    if not isinstance(document, Environment | Manifest):
        return document
    kept = (
        entry for entry in document.variables if not (entry.enabled and entry.name in moved[source.location])
    )
    return document.replace(variables=tuple(kept))


def _verifying(document: Model, findings: list[Finding]) -> Model:
    if isinstance(document, Request | Folder | Manifest) and any(it.fix == "verify_tls" for it in findings):
        return document.replace(settings=document.settings.replace(verify_tls=None))
    if isinstance(document, Flow):
        unverified = {it.ref.step for it in findings if it.fix == "verify_tls"}
        steps = (
            node.step.replace(settings=node.step.settings.replace(verify_tls=None))
            if key in unverified and isinstance(node.step, HttpStep)
            else node.step
            for key, node in Graph(document.tests).nodes.items()
        )
        return document.replace(tests=tuple(steps))
    return document


def _save_variables(session: Session, source: Source, findings: list[Finding]) -> list[str]:
    """A variable of an environment or of the workspace becomes its secret of the same name."""
    document = source.content.document
    if not isinstance(document, Environment | Manifest):
        return []
    fields = {finding.field for finding in findings if finding.fix == "protect"}
    names = {text.label for text in source.texts if text.is_variable_value and text.field in fields}
    values = {name: value for name, value in values_of(document.variables).items() if name in names}
    if values:
        save_secrets(session, values, source.environment)
    return list(values)


def _steps(sources: list[Source], fixed: dict[str, Model]) -> list[Step]:
    """The requests as they will be, from which the new secrets get their origins."""
    documents = {source.location: source.content.document for source in sources} | fixed
    steps = []
    for source in sources:
        request, node = documents[source.location], source.node
        if node and isinstance(request, Request) and any(above.file in fixed for above in node.lineage):
            above = (documents.get(folder.file) for folder in node.lineage[:-1])
            # Under an id of their own, or the saved collection's variables would stand in for theirs.
            folders = ((folder if isinstance(folder, Folder) else Folder()) for folder in above)
            steps.append(Step(request, tuple(it.replace(id=f"fixed {node.lineage[0].id}") for it in folders)))
    return steps
