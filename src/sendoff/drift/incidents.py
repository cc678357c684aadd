"""Finding an incident's recording, and the document whose sandbox could fail in the same way."""

from contextlib import suppress

from sendoff.capture.store import TrafficStore, recording_of
from sendoff.contracts.apis import Api
from sendoff.drift.deciding import events_called
from sendoff.drift.documents import Documents
from sendoff.drift.ledger import Ledger
from sendoff.drift.reporting import events_of
from sendoff.drift.sources import recording_in_history
from sendoff.model.errors import UsageError
from sendoff.model.traffic import Recording
from sendoff.workspace.workspace import Workspace

_HINT = "drift_events and `sendoff drift list` show the incidents."


def incident_called(workspace: Workspace, name: str) -> tuple[Recording, str | None] | None:
    """With its fingerprint, unless `name` is an exchange's id. No name means the newest, if there is any."""
    if name and not name.lower().startswith("fp_"):
        return _exchange_called(workspace, name), None

    events = events_of(workspace)
    open_incidents = [it for it in events if it.category == "incident" and not it.because]
    meant = events_called(events, [name]) if name else open_incidents
    if not (event := max(meant, key=lambda it: it.last_seen, default=None)):
        return None
    if not (recording := workspace.kept(Ledger).recording_of(event)):
        raise UsageError(
            "not_an_incident", f"{event.fingerprint} is {event.category}, not an incident.", _HINT
        )
    return recording, event.fingerprint


def api_for(recording: Recording, documents: Documents) -> Api | None:
    """The one at its address, or else the only document that has its endpoint."""
    if declared := documents.declaring(recording):
        return declared.api
    having = {
        it.spec: it for it in documents.apis if it.document.router.of_url(recording.method, recording.url)
    }
    return having.popitem()[1] if len(having) == 1 else None


def _exchange_called(workspace: Workspace, name: str) -> Recording:
    with suppress(UsageError):
        return recording_in_history(workspace, name)
    with suppress(UsageError):
        return recording_of(workspace.kept(TrafficStore).exchange(name))
    raise UsageError("not_found", f'There is no incident or exchange "{name}".', _HINT)
