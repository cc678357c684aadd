"""One flow as it is put together: each call comes after those that it needs, and what is made is removed."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sendoff.contracts.generating.bodies import BARE, with_value
from sendoff.contracts.generating.effects import only_adds, only_reads
from sendoff.contracts.generating.needs import Need, Needs, Supply
from sendoff.contracts.generating.resources import Resource
from sendoff.contracts.generating.sources import Source
from sendoff.contracts.generating.words import camel_case, words_of
from sendoff.formats.openapi.security import NO_AUTH
from sendoff.formats.openapi.values import Given
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Defaults, Flow
from sendoff.model.flows.steps import FlowStep, HttpStep, SetStep
from sendoff.model.templates import placeholder_for
from sendoff.openapi.model import Endpoint
from sendoff.openapi.schemas import type_of
from sendoff.workspace.naming import distinct, slug

_LONGEST_CHAIN = 12
_NOT_OURS = "It would change something that this file did not make."
_UNKNOWN_EFFECT = "The document does not tell what it changes. Remove this line if it is safe to send."
_FROM_LOCATION = (
    'pm.variables.set({}, pm.response.headers.get("Location").match(/([^/?]+)\\/?(\\?|$)/)[1]);\n'
)


class Reason(NamedTuple):
    """Why one call comes before another. Without `first`, no call gives the value, and a person has to."""

    first: Endpoint | None
    then: Endpoint
    variable: str
    text: str


class Scenario:
    def __init__(self, source: Source, needs: Needs) -> None:
        self.source = source
        self.needs = needs
        self.reasons: list[Reason] = []
        self.called: dict[str, str] = {}
        """The id of the step that is each endpoint's valid call, in their order."""

        self._steps: dict[str, FlowStep] = {}
        self._given: dict[str, Given] = {}
        self._waiting: list[Endpoint] = []
        self._supplied: set[str] = set()
        self._made: list[Resource] = []

    def given(self, endpoint: Endpoint) -> Given:
        """What makes a valid call. The steps that this takes are added, if they are not there yet."""
        if endpoint.key not in self._given:
            self._log_in_for(endpoint)
            self._waiting.append(endpoint)
            parameters, body = {}, self.source.body(endpoint)
            for need in self.needs.of(endpoint):
                if not (variable := self._meet(need, endpoint)):
                    continue
                if need.place == "body":
                    body = with_value(body, need.keys, self._typed(placeholder_for(variable), need))
                else:
                    parameters[need.place, need.keys[0]] = placeholder_for(variable)
            self._waiting.pop()
            self._given[endpoint.key] = Given(parameters, body)
        return self._given[endpoint.key]

    def call(self, endpoint: Endpoint) -> str:
        """Add its valid call, unless that is there already. What it makes is removed at the end."""
        login = self.source.login
        if endpoint.key in self.called:
            return self.called[endpoint.key]
        if login and endpoint is login.endpoint:
            return self.called.setdefault(endpoint.key, self.add(login.step))

        step = self.step(endpoint, self.given(endpoint)).replace(skip=self.obstacle_to(endpoint) or False)
        self.called[endpoint.key] = self.add(step)
        resource = self.needs.made_by(endpoint)
        supply = self.needs.id_of(resource) if resource and not step.skip else None
        if resource and supply and supply.is_fresh and resource.of_one:
            self._take(supply)
            self._made.append(resource)
        return self.called[endpoint.key]

    def step(self, endpoint: Endpoint, given: Given, statuses: list[int] | None = None) -> HttpStep:
        step, login = self.source.step(endpoint, given, statuses), self.source.login
        return login.used_by(step) if login and login.serves(self.source.request(endpoint)) else step

    def add(self, step: FlowStep) -> str:
        spaced = " ".join(words_of(step.name)) if step.name.isascii() else step.name
        key = distinct(slug(spaced), self._steps, "-")
        self._steps[key] = step.replace(id=key)
        return key

    def obstacle_to(self, endpoint: Endpoint) -> str:
        """Why it is not sent unless a person decides so. A made-up id could be that of something real."""
        if obstacle := self.source.obstacle_to(endpoint):
            return obstacle

        targets = [it for it in self.needs.of(endpoint) if it.place == "path" or it.is_own_id]
        if only_reads(endpoint) or any(map(self._is_ours, targets)):
            return ""
        if endpoint.method != "POST":
            return _NOT_OURS

        resource = self.needs.made_by(endpoint)
        if targets:
            return "" if resource and resource.of_one else _NOT_OURS
        is_a_maker = self.needs.is_linked_from(endpoint) or (
            resource and only_adds(resource, self.source.shapes)
        )
        return "" if is_a_maker else _UNKNOWN_EFFECT

    def prerequisites_of(self, endpoint: Endpoint) -> list[str]:
        """The keys of the calls that it builds on, however indirectly, in their order."""
        found = {endpoint.key}
        while more := {it.first.key for it in self.reasons if it.first and it.then.key in found} - found:
            found |= more
        return [key for key in self.called if key in found and key != endpoint.key]

    def cleans_up_with(self, endpoint: Endpoint) -> bool:
        return any(it.delete is endpoint for it in self._made)

    def left_behind(self) -> list[Resource]:
        return [it for it in self._made if not it.delete]

    def flow(self, name: str, description: str, after: dict[str, HttpStep] | None = None) -> Flow:
        """`after` has a step to follow the clean-up by an endpoint, under that one's key."""
        for delete in self._deletes():
            if delete.key not in self.called:
                last = self.step(delete, self.given(delete)).replace(is_final=True)
                self.called[delete.key] = self.add(last)
            if following := (after or {}).get(delete.key):
                self.add(following.replace(is_final=True))
        return _with_shared_auth(Flow(name=name, description=description, tests=tuple(self._steps.values())))

    def _is_ours(self, need: Need) -> bool:
        return bool(need.supply and need.supply.is_fresh and need.supply.variable in self._supplied)

    def _deletes(self) -> Iterator[Endpoint]:
        """The newest first. Working out what one needs may make more."""
        for resource in self._made:
            if resource.delete:
                self.given(resource.delete)
        return (it.delete for it in reversed(self._made) if it.delete)

    def _log_in_for(self, endpoint: Endpoint) -> None:
        login = self.source.login
        if login and endpoint is not login.endpoint and login.serves(self.source.request(endpoint)):
            self.call(login.endpoint)
            what = "sets the cookie" if login.is_by_cookie else "gives the token"
            text = f"{endpoint.key} needs auth, and this {what}."
            self.reasons.append(Reason(login.endpoint, endpoint, login.variable, text))

    def _meet(self, need: Need, endpoint: Endpoint) -> str:
        """The variable that has the value."""
        supply, wanted = need.supply, f"{endpoint.key} needs {need}"
        if supply and supply.how == "chosen" and (supply.endpoint is endpoint or need.is_a_name):
            self._take(supply)
            return supply.variable

        is_circular = supply and any(it is supply.endpoint for it in self._waiting)
        is_within_reach = not is_circular and len(self._waiting) < _LONGEST_CHAIN
        if supply and is_within_reach and not self._steps[self.call(supply.endpoint)].skip:
            self._take(supply)
            text = f"{wanted}: {supply.reason}."
            self.reasons.append(Reason(supply.endpoint, endpoint, supply.variable, text))
            return supply.variable

        if variable := camel_case(self.source.stand_in(need.subject)):
            why = "the call that gives it needs this one first" if is_circular else "no call gives it"
            self.reasons.append(Reason(None, endpoint, variable, f"{wanted}, and {why}."))
        return variable

    def _take(self, supply: Supply) -> None:
        if supply.variable in self._supplied:
            return
        self._supplied.add(supply.variable)
        if supply.how == "chosen":
            name = f"Choose the {' '.join(words_of(supply.variable))}"
            self.add(SetStep.model_validate({"name": name, "set": {supply.variable: supply.source}}))
            return

        key = self.called[supply.endpoint.key]
        step = self._steps[key]
        if supply.how == "answered":
            self._steps[key] = step.replace(extract=step.extract | {supply.variable: supply.source})
        else:
            self._steps[key] = step.replace(test_script=_FROM_LOCATION.format(json.dumps(supply.variable)))

    def _typed(self, placeholder: str, need: Need) -> Json:
        is_list = type_of(need.schema) == "array"
        one = self.source.shapes.flat(need.schema.get("items")) if is_list else need.schema
        value = BARE + placeholder if type_of(one) in ("integer", "number") else placeholder
        return [value] if is_list else value


def _with_shared_auth(flow: Flow) -> Flow:
    """The auth that most steps have is said once. A saved request has its own."""
    alone = [it for it in flow.tests if isinstance(it, HttpStep) and not it.request]
    auths = [it.auth for it in alone if it.auth and it.auth != NO_AUTH]
    counts = Counter(it.model_dump_json() for it in auths)
    shared = max(auths, key=lambda it: counts[it.model_dump_json()], default=None)

    def adjusted(step: FlowStep) -> FlowStep:
        if not isinstance(step, HttpStep) or step.request:
            return step
        own = step.auth or NO_AUTH
        return step.replace(auth=None if own == (shared or NO_AUTH) else own)

    return flow.replace(defaults=Defaults(auth=shared), tests=tuple(map(adjusted, flow.tests)))
