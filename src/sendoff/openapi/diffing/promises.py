"""What was promised of an endpoint or a parameter: `deprecated`, `x-sunset` and `x-stability-level`."""

from collections.abc import Iterator
from datetime import UTC, date, datetime

from sendoff.openapi.diffing.rules import Difference, of_deprecation
from sendoff.openapi.model import Endpoint, Parameter

_STABILITIES = ("draft", "alpha", "beta", "stable")
_UNSETTLED = ("draft", "alpha")


def is_unsettled(endpoint: Endpoint) -> bool:
    """Its clients have been told that it may change at any time."""
    return endpoint.stability in _UNSETTLED


def of_retirement(old: Endpoint | Parameter) -> Difference:
    """For one that was deprecated, and is now gone."""
    kind = "endpoint" if isinstance(old, Endpoint) else "parameter"
    day = _day_of(old.sunset)
    if old.sunset and (day is None or day > datetime.now(UTC).date()):
        return Difference(f"promised-{kind}-removed", f"was removed, though its sunset is {old.sunset}")
    return Difference(f"deprecated-{kind}-removed", "was removed, after its deprecation")


def of_promises(old: Endpoint | Parameter, new: Endpoint | Parameter) -> Iterator[Difference]:
    yield from of_deprecation(old.deprecated, new.deprecated)
    if not new.deprecated or old.sunset == new.sunset:
        return

    before, after = _day_of(old.sunset), _day_of(new.sunset)
    is_kept = after is not None and (not old.sunset or (before is not None and before <= after))
    message = f"changed its sunset from {old.sunset or 'none'} to {new.sunset or 'none'}"
    yield Difference("sunset-set" if is_kept else "sunset-withdrawn", message, new.sunset)


def of_stability(old: Endpoint, new: Endpoint) -> Iterator[Difference]:
    before, after = old.stability or "stable", new.stability or "stable"
    if before == after:
        return

    are_known = before in _STABILITIES and after in _STABILITIES
    is_raised = are_known and _STABILITIES.index(before) < _STABILITIES.index(after)
    rule = "stability-raised" if is_raised else "stability-withdrawn"
    yield Difference(rule, f"changed its stability from {before} to {after}", after)


def _day_of(sunset: str) -> date | None:
    try:
        return datetime.fromisoformat(sunset).date()
    except ValueError:
        return None
