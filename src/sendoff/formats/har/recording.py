"""What history holds of a run, or of chosen entries, as a HAR file."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sendoff.engine.session import Session
from sendoff.formats.exporting import Exported
from sendoff.formats.har.writing import har_of_exchanges
from sendoff.formats.imported import note_about
from sendoff.model.errors import UsageError
from sendoff.model.results import Exchange, Outcome
from sendoff.model.wording import counted
from sendoff.workspace.naming import slug


def har_of_run(session: Session, run_id: str) -> Exported:
    """With the requests that its scripts and its auth made."""
    runs = session.workspace.runs
    run = runs.get(run_id)
    sent = (result for result in runs.all_results(run.run_id) if result.outcome is not Outcome.SKIPPED)
    ids: list[str] = []
    for result in sent:
        ids += filter(None, (*(side.history_id for side in result.side_requests), result.history_id))

    recorded = []
    for history_id in ids:
        try:
            recorded.append(_recorded(session, history_id))
        except UsageError:
            continue  # history is pruned by age and size
    if not recorded:
        raise UsageError(
            "not_found", "History holds no request of that run.", "Run it again, and export that."
        )

    exported = _exported(f"{slug(run.name)}-run.har", recorded)
    if gone := len(ids) - len(recorded):
        exported.notes.append(f"History no longer holds {counted(gone, 'request')} of the run.")
    return exported


def har_of_entries(session: Session, history_ids: Sequence[str]) -> Exported:
    return _exported(
        "history.har", [_recorded(session, history_id) for history_id in dict.fromkeys(history_ids)]
    )


def _recorded(session: Session, history_id: str) -> tuple[str, Exchange]:
    """When it began, and the exchange. It is masked again, since a secret may have become known meanwhile."""
    history = session.workspace.history
    entry, exchange = history.entry(history_id), history.exchange(history_id)
    began = datetime.fromisoformat(entry.time) - timedelta(milliseconds=entry.duration_ms)
    masked = Exchange.model_validate(session.redactor.data(exchange.model_dump(mode="json")))
    return began.isoformat(timespec="milliseconds"), masked


def _exported(name: str, recorded: list[tuple[str, Exchange]]) -> Exported:
    others = [exchange for _, exchange in recorded if exchange.protocol]
    recorded = sorted((pair for pair in recorded if not pair[1].protocol), key=lambda pair: pair[0])
    exchanges = [exchange for _, exchange in recorded]
    remarks = {
        "A HAR file is for plain HTTP, so these were left out": others,
        "History does not hold the whole body of": [it for it in exchanges if it.body_state != "complete"],
        "The first request and the last response are one entry, without the redirects, in": [
            it for it in exchanges if it.redirects
        ],
    }
    notes = [
        note
        for remark, some in remarks.items()
        for note in note_about(remark, (it.name or it.request.url for it in some))
    ]
    return Exported({name: har_of_exchanges(recorded)}, notes)
