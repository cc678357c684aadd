"""Send a request again after a failure that may pass, where that can do no harm."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from random import uniform
from time import time

from sendoff.engine.protocols.http.client import Journey
from sendoff.engine.sent import Sent
from sendoff.model.errors import NetworkError
from sendoff.model.wording import counted

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 60

_BUSY_STATUSES = frozenset({429, 502, 503, 504})
_NEVER_CONNECTED = frozenset(
    {"dns_failed", "unreachable", "connection_refused", "connection_failed", "proxy_failed"}
)
_BROKEN_OFF = frozenset({"connection_lost", "timeout"})


async def with_retries(travel: Callable[[], Awaitable[Journey]], sent: Sent, most: int) -> Journey:
    """`travel` leaves each attempt in `sent.journey`. The last one is the result."""
    causes: list[str] = []
    try:
        while True:
            try:
                journey = await travel()
            except NetworkError as error:
                code = error.problem.code
                if code not in _NEVER_CONNECTED | _BROKEN_OFF or not await _pause(sent, code, causes, most):
                    raise
            else:
                status = journey.arrival.status if journey.arrival else 0
                if status not in _BUSY_STATUSES or not await _pause(sent, str(status), causes, most):
                    return journey
    finally:
        if causes:
            after = ", ".join(dict.fromkeys(causes))
            _warn(sent, f"was retried {counted(len(causes), 'time')}, after {after}")


def _warn(sent: Sent, what: str) -> None:
    """With the request's name, since a run lists the warnings of all its requests together."""
    name = sent.step.request.name
    sent.warnings.append(f'"{name}" {what}.' if name else f"It {what}.")


async def _pause(sent: Sent, cause: str, causes: list[str], most: int) -> bool:
    """Wait for the next attempt, or say that there will be none."""
    journey = sent.journey
    if journey is None or len(causes) >= most:
        return False
    if journey.outgoing.changes_data and (cause not in _NEVER_CONNECTED or journey.redirects):
        _warn(sent, f"was not retried after {cause}, because it may already have changed data")
        return False

    asked = _retry_after(journey)
    if asked is not None and asked > LONGEST_PAUSE_SECONDS:
        _warn(
            sent,
            f"was not retried after {cause}, because the server asked for a wait of {asked:,.0f} seconds",
        )
        return False

    causes.append(cause)
    await asyncio.sleep(backoff(len(causes)) if asked is None else asked)
    return True


def backoff(retry: int) -> float:
    """Doubling, with jitter so that parallel iterations do not all come back at once."""
    return min(FIRST_PAUSE_SECONDS * 2.0 ** min(retry - 1, 16), LONGEST_PAUSE_SECONDS) * uniform(0.5, 1)


def _retry_after(journey: Journey) -> float | None:
    """Seconds, or a date (RFC 9110, section 10.2.3)."""
    headers = journey.arrival.headers if journey.arrival else []
    written = next((value.strip() for name, value in headers if name.lower() == "retry-after"), "")
    if written.isascii() and written.isdigit():
        return float(written)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(written)
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time(), 0)
    return None
