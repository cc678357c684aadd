"""What a past run left, so that a flow can be run from the middle."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from sendoff.engine.current_values import CurrentValue, placed, revived_value, stored_value
from sendoff.engine.reply import Reply
from sendoff.engine.session import Session
from sendoff.flows.values import revived
from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import RequestResult

Cookies = Mapping[str, Mapping[str, str]]
"""By the scope of their jar."""


@dataclass(frozen=True)
class SeededStep:
    values: dict[str, CurrentValue]
    result: RequestResult
    """The last of its repetitions."""

    reply: Reply | None
    """As history has it, and so masked."""


@dataclass(frozen=True)
class Seed:
    run_id: str
    steps: dict[str, SeededStep]
    """Those that went well, and whose values are all still known."""

    unfinished: list[str]
    """Those that failed, or that a failure or a stop kept from running."""

    forgotten: list[str]
    """Those that went well, but set a secret that was not kept."""

    cookies: Cookies
    has_cleaned_up: bool


def kept_for_seeding(run_id: str, hidden: Mapping[str, CurrentValue], cookies: Cookies) -> str | None:
    """What a result cannot hold. It goes on a sealed shelf, for the latest run of each file that had any."""
    values = {name: stored_value(value) for name, value in hidden.items()}
    return json.dumps({"runId": run_id, "values": values, "cookies": cookies}) if values or cookies else None


def output_key(name: str) -> str:
    """Among the hidden values, where a variable may have the same name."""
    return placed("output", name)


def kept_of(
    session: Session, run_id: str, path: str, environment: Environment | None
) -> tuple[dict[str, CurrentValue], Cookies]:
    """The inverse of `kept_for_seeding`. Both are empty once a later run has taken their place."""
    kept = json.loads(session.flow_secrets.read(environment.id if environment else "").get(path, "{}"))
    kept = kept if kept.get("runId") == run_id else {"values": {}, "cookies": {}}
    hidden = {name: revived_value(name, stored, environment) for name, stored in kept["values"].items()}
    return hidden, kept["cookies"]


def read_seed(
    session: Session, run_id: str, path: str, finals: set[str], environment: Environment | None
) -> Seed:
    run = session.workspace.runs.get(run_id)
    by_key = defaultdict[str, list[RequestResult]](list)
    for result in session.workspace.flow_runs.results(run.run_id, path):
        if result.step and not result.step.within:
            by_key[result.step.key].append(result)
    if not by_key:
        hint = "flow_runs, or `sendoff flow runs`, lists the runs that did."
        raise UsageError("invalid_seed", f"The run {run.run_id} did not include {path}.", hint)
    if run.environment != (environment.name if environment else None):
        message = f"The run {run.run_id} was in another environment, so its values do not apply."
        raise UsageError("invalid_seed", message, f'Choose "{run.environment or ""}", or another run.')

    hidden, cookies = kept_of(session, run.run_id, path, environment)

    unfinished = [key for key, results in by_key.items() if any(map(_is_unfinished, results))]
    well = {
        key: _seeded(session, results, hidden) for key, results in by_key.items() if key not in unfinished
    }
    return Seed(
        run.run_id,
        steps={key: step for key, step in well.items() if step},
        unfinished=unfinished,
        forgotten=[key for key, step in well.items() if not step],
        cookies=cookies,
        has_cleaned_up=any(by_key[key][-1].history_id for key in finals & by_key.keys()),
    )


def _is_unfinished(result: RequestResult) -> bool:
    return result.outcome in BAD_OUTCOMES or bool(
        result.step and result.step.skipped_for in ("failure", "stop")
    )


def _seeded(
    session: Session, results: list[RequestResult], hidden: Mapping[str, CurrentValue]
) -> SeededStep | None:
    shown = {value.name: value for result in results if result.step for value in result.step.values}
    if any(not value.is_whole and name not in hidden for name, value in shown.items()):
        return None
    values = {name: revived(value) if value.is_whole else hidden[name] for name, value in shown.items()}
    return SeededStep(values, results[-1], _reply_to(session, results[-1]))


def _reply_to(session: Session, result: RequestResult) -> Reply | None:
    with suppress(SendoffError):
        exchange = session.workspace.history.exchange(result.history_id)
        headers = [(header.name, header.value) for header in exchange.headers]
        return Reply.of_text(exchange.body, exchange.status or 0, headers, exchange.timing.total_ms)
    return None
