"""Saving a monitor, with the rights of whoever saves it."""

import re

from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.monitors import Monitor, MonitorLeave
from sendoff.model.origins import origin_of
from sendoff.model.templates import has_placeholder
from sendoff.monitors.authority import give_leave, mark_of
from sendoff.monitors.subjects import subject_of
from sendoff.safety.guards import refuse_locked_production
from sendoff.workspace.named_files import MonitorFile

_SHORTEST_FOR_AGENTS_SECONDS = 60
_KEY_IN_PATH = re.compile(r"/(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}(?:[/?#]|$)")
"""Chat services put a webhook's key in its address."""


def save(
    session: Session, caller: Caller, monitor: Monitor, *, allow_production: bool, location: str = ""
) -> MonitorFile:
    """With a `location`, that file is changed, perhaps in its name too."""
    workspace = session.workspace
    subject = subject_of(workspace, monitor)
    refuse_locked_production(caller, subject.environment)
    if caller.is_agent and monitor.seconds < _SHORTEST_FOR_AGENTS_SECONDS:
        hint = "Use 1m or more, or ask the user to change it."
        raise RefusedError("too_frequent", "An agent's monitor runs at most once a minute.", hint)
    if monitor.alert:
        _refuse_unfit_webhook(session, monitor.alert.webhook)
    if location and (namesake := workspace.monitors.called(monitor.name)) and namesake.location != location:
        message = f'There is already a monitor called "{monitor.name}".'
        raise UsageError("already_exists", message, "Choose another name.")

    monitor = subject.by_ids.replace(saved_by=mark_of(caller))
    file = workspace.monitors.save(monitor, location)
    leave = MonitorLeave(
        environment=monitor.environment,
        production_unlocked=caller.production_unlocked,
        allow_production=allow_production,
    )
    give_leave(session, file.location, leave)
    return file


def _refuse_unfit_webhook(session: Session, url: str) -> None:
    if not has_placeholder(url) and not origin_of(url):
        raise UsageError("invalid_arguments", "The webhook is no URL.", "Start it with https://.")
    if _KEY_IN_PATH.search(url) or masked_field("", url, session.redactor) != url:
        raise RefusedError(
            "secret_refused",
            "The webhook's address looks like it holds a key, and a monitor is a tracked file.",
            "Write {{alertUrl}}, and a person can save the address with `sendoff secret set alertUrl`.",
        )
