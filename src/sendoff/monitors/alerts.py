"""Telling a webhook that a monitor has begun to fail, and that it has recovered."""

import html
from contextlib import aclosing

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.session import Session
from sendoff.model import exact_json
from sendoff.model.documents import Environment, Request
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.monitors import AlertEvent, Monitor, MonitorResult
from sendoff.model.templates import has_placeholder, literal
from sendoff.model.tree import Step
from sendoff.model.wording import counted
from sendoff.monitors.authority import Authority, bind_secrets_for
from sendoff.workspace.named_files import MonitorFile

_LONGEST_REASON = 1000  # Discord refuses a message of over 2,000 characters


async def with_alert(
    session: Session,
    authority: Authority,
    monitor: Monitor,
    result: MonitorResult,
    before: MonitorResult | None,
) -> MonitorResult:
    """An alert that could not be delivered is tried again after the next run."""
    has_failed, was_alerted = result.status == "failed", bool(before and before.is_alerted)
    streak = (before.failures_in_a_row if before else 0) + 1 if has_failed else 0
    result = result.replace(failures_in_a_row=streak, is_alerted=was_alerted and monitor.alert is not None)
    if monitor.alert is None or has_failed == was_alerted or 0 < streak < monitor.alert.after:
        return result

    event: AlertEvent = "failing" if has_failed else "recovered"
    environment = _environment_of(session, monitor)
    payload = _payload_of(event, result, environment.name if environment else monitor.environment)
    try:
        await _deliver(session, authority, monitor.alert.webhook, environment, payload)
    except SendoffError as error:
        return result.replace(alert_error=session.redactor.text(f"{error} {error.problem.hint}".strip()))
    return result.replace(alert=event, is_alerted=has_failed)


async def send_trial(session: Session, authority: Authority, file: MonitorFile) -> None:
    """So that a webhook is known to work before the first failure."""
    monitor = file.document
    if monitor.alert is None:
        raise UsageError("no_webhook", f'"{file.name}" has no webhook.', "Save it with one.")
    bind_secrets_for(session, authority.caller)
    payload = {"event": "test", "monitor": file.name} | _spoken(
        f'This is a test of the alerts of "{file.name}".'
    )
    await _deliver(session, authority, monitor.alert.webhook, _environment_of(session, monitor), payload)


def _environment_of(session: Session, monitor: Monitor) -> Environment | None:
    """That it is gone may be the very thing to tell."""
    try:
        return session.workspace.environment(monitor.environment)
    except SendoffError:
        return None


def _payload_of(event: AlertEvent, result: MonitorResult, environment: str) -> dict[str, Json]:
    reason, times = (result.reason or "")[:_LONGEST_REASON], counted(result.failures_in_a_row, "time")
    sentence = {
        "failing": f'"{result.monitor}" has failed {times} in a row. {reason}',
        "recovered": f'"{result.monitor}" has recovered.',
    }[event].strip()
    return {
        "event": event,
        "monitor": result.monitor,
        "environment": environment or None,
        "time": result.time,
        "runId": result.run_id,
        "failuresInARow": result.failures_in_a_row,
        "reason": reason or None,
    } | _spoken(sentence)


def _spoken(sentence: str) -> dict[str, Json]:
    """`text` is what Slack, Mattermost and Google Chat show, and `content` what Discord does."""
    return {
        # A response can put any words in the reason, and they must not ping a channel or make a link.
        "text": html.escape(sentence, quote=False),
        "content": sentence,
        "allowed_mentions": {"parse": []},
    }


async def _deliver(
    session: Session, authority: Authority, url: str, environment: Environment | None, payload: Json
) -> None:
    body = exact_json.map_strings(payload, literal)
    request = Request(name=f"Alert of {payload['monitor']}", method="POST", url=url, json_body=body)

    # An alert is a POST. A person who watches production wants it whether or not the monitor may write.
    may_post = authority.allow_production or not authority.caller.is_agent
    options = SendOptions(environment if has_placeholder(url) else None, may_post, keeps_values=False)
    async with aclosing(Pipeline(session, authority.caller, options)) as pipeline:
        sent = await pipeline.send(Step(request))
        pipeline.save()

    if sent.error:
        raise sent.error
    if not 200 <= (status := sent.exchange.status or 0) < 300:
        raise NetworkError("alert_undelivered", f"The webhook answered with {status}.")
