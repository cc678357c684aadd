"""What the matrix will send, and what it expects, before anything is sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sendoff.contracts.access.rules import Rules, Ruling, rules_of, rulings
from sendoff.contracts.access.senders import Roster, Sender
from sendoff.contracts.apis import Api
from sendoff.contracts.overrides import parameters_of
from sendoff.contracts.trials import chosen_endpoints, is_pattern, values_for
from sendoff.formats.openapi.values import Given
from sendoff.model.documents import SAFE_METHODS
from sendoff.openapi.model import Endpoint

Expected = Literal["allowed", "refused"]


@dataclass(frozen=True)
class Planned:
    endpoint: Endpoint
    given: Given
    expected: dict[str, Expected | None]
    """By sender. None is for one of whom nothing is said."""

    is_secured: bool
    why_not: str | None
    is_owed: bool
    """Whether it was asked for, so that not sending it leaves the matrix unverified."""

    is_rule_untested: bool
    """Whether a rule says who may, but not whether to send it, and it was not chosen."""

    @property
    def changes_data(self) -> bool:
        return self.endpoint.method not in SAFE_METHODS


@dataclass(frozen=True)
class AccessPlan:
    senders: dict[str, Sender]
    rows: list[Planned]


def plan_access(
    api: Api,
    unsaved: Rules,
    endpoints: Sequence[str] = (),
    excluded: Sequence[str] = (),
    senders: Sequence[str] = (),
    methods: Sequence[str] = (),
) -> AccessPlan:
    """What changes data is sent only if it is named, its method is, or its rule says so."""
    roster, ruled = Roster(api), rulings(api, rules_of(api), unsaved)
    mentioned = dict.fromkeys(name for it in ruled.values() for name in (*(it.allow or ()), *it.deny))
    columns = roster.columns(senders, mentioned)
    named = {api.endpoint(name).key for name in endpoints if not is_pattern(name)}

    rows = []
    for endpoint in chosen_endpoints(api, endpoints, excluded):
        ruling, is_named = ruled[endpoint.key], endpoint.key in named
        is_usual = endpoint.method in (*SAFE_METHODS, *map(str.upper, methods))
        is_chosen = is_named or (is_usual if ruling.send is None else ruling.send)
        given = Given(values_for(endpoint, ruling.params).parameters, ruling.body)
        is_secured = _is_secured(api, endpoint)
        rows.append(
            Planned(
                endpoint,
                given,
                {title: _expected(it, ruling, roster, is_secured) for title, it in columns.items()},
                is_secured,
                _missing_from(given, endpoint) if is_chosen else _why_left_out(ruling),
                is_owed=is_chosen and bool(endpoints or ruling.send or ruling.has_expectations),
                is_rule_untested=ruling.has_expectations and ruling.send is None and not is_chosen,
            )
        )
    return AccessPlan(columns, rows)


def _is_secured(api: Api, endpoint: Endpoint) -> bool:
    alternatives = api.definition.security_of(endpoint)
    return bool(alternatives) and all(alternatives)


def _expected(sender: Sender, ruling: Ruling, roster: Roster, is_secured: bool) -> Expected | None:
    if sender in map(roster.find, ruling.deny):
        return "refused"
    if ruling.allow is not None:
        return "allowed" if sender in map(roster.find, ruling.allow) else "refused"
    return "refused" if is_secured and not sender.has_credentials else None


def _why_left_out(ruling: Ruling) -> str:
    return "Its rule leaves it out." if ruling.send is False else "It changes data, and was not chosen."


def _missing_from(given: Given, endpoint: Endpoint) -> str | None:
    """A value of the path is never made up, since the request would then be about some real thing."""
    names = (it.name for it in parameters_of(endpoint) if it.place == "path")
    missing = [name for name in names if given.parameters.get(("path", name)) in (None, "")]
    return f"It needs a value for {', '.join(missing)}." if missing else None
