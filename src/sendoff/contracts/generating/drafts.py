"""The files for a source: its tests, its flows, or one endpoint's chain. Nothing is written here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sendoff.contracts.generating.cases import Cases
from sendoff.contracts.generating.needs import Needs
from sendoff.contracts.generating.resources import ANY, Route, route_of
from sendoff.contracts.generating.round_trips import RoundTrip
from sendoff.contracts.generating.scenarios import Reason, Scenario
from sendoff.contracts.generating.sources import Source
from sendoff.formats.imported import note_about
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.templates import literal
from sendoff.openapi.model import Endpoint
from sendoff.workspace.naming import distinct, slug

_PREAMBLE = re.compile(r"api|v?\d[\d.-]*((alpha|beta)\d*)?", re.IGNORECASE)
_NOT_READ = ("fixtures",)
"""A folder under tests/ with this name would be passed over."""


@dataclass
class Draft:
    source: Source
    files: dict[str, Flow | Suite] = field(default_factory=dict)
    """By their paths from the API's folder."""

    reasons: list[Reason] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def folder(self) -> str:
        return distinct(slug(self.source.name), _NOT_READ, "-")

    def add(self, folder: str, name: str, flow: Flow, scenario: Scenario) -> None:
        stem = distinct(f"{folder}/{slug(name)}", (it.removesuffix(".yaml") for it in self.files), "-")
        self.files[f"{stem}.yaml"] = flow
        self.reasons += scenario.reasons

    def close(self, folder: str, scenarios: Sequence[Scenario]) -> "Draft":
        # One file at a time, since two may send the same value in a field that has to be unique.
        suite = Suite(name=f"{self.source.name} {folder}", concurrency=1, tests=(folder,))
        self.files[f"{folder}.suite.yaml"] = suite
        left = (it.create.key for scenario in scenarios for it in scenario.left_behind() if it.create)
        self.notes += self.source.notes
        self.notes += note_about("Nothing deletes what these make, so it stays", dict.fromkeys(left))
        return self


def draft_tests(source: Source, tags: Sequence[str]) -> Draft:
    by_tag = defaultdict[str, list[Endpoint]](list)
    for endpoint in _chosen(source, tags):
        by_tag[_tag_of(endpoint, tags)].append(endpoint)

    draft, needs, scenarios = Draft(source), Needs(source), []
    for tag, endpoints in by_tag.items():
        scenarios.append(scenario := Scenario(source, needs))
        draft.add("endpoints", tag, Cases(scenario).flow(literal(tag), endpoints), scenario)
    return draft.close("endpoints", scenarios)


def draft_flows(source: Source, tags: Sequence[str]) -> Draft:
    draft, needs, scenarios = Draft(source), Needs(source), []
    chosen, without_id = {it.key for it in _chosen(source, tags)}, []
    for resource in needs.resources.values():
        is_login = source.login and resource.create is source.login.endpoint
        if not (resource.create and resource.create.key in chosen and resource.of_one) or is_login:
            continue
        supply = needs.id_of(resource)
        if not (supply and supply.is_fresh):
            without_id.append(resource.create.key)
            continue

        scenarios.append(scenario := Scenario(source, needs))
        trip = RoundTrip(scenario, resource, supply)
        draft.add("flows", " ".join(_named_steps(resource.route[-3:])), trip.flow(), scenario)
        draft.notes += trip.notes

    if not scenarios:
        message = f"{source.name} has no resource that can be created and then reached by its id."
        hint = "That takes such a pair as POST /books and GET /books/{id}. Generate tests in place of flows."
        raise UsageError("nothing_to_generate", message, hint)
    draft.notes += note_about(
        "These have no flow, since they take a file, or the new id cannot be known", without_id
    )
    return draft.close("flows", scenarios)


def draft_chain(source: Source, endpoint: Endpoint) -> tuple[Draft, Scenario]:
    draft, scenario = Draft(source), Scenario(source, Needs(source))
    scenario.given(endpoint)
    if not scenario.cleans_up_with(endpoint):
        scenario.call(endpoint)
    name = endpoint.summary or endpoint.operation_id or endpoint.key
    flow = scenario.flow(" ".join(name.split()), f"{endpoint.key}, after the calls that it needs first.")
    draft.add("chains", name, flow, scenario)
    return draft, scenario


def _chosen(source: Source, tags: Sequence[str]) -> list[Endpoint]:
    endpoints = [it for it in source.definition.endpoints if not it.deprecated]
    known = {tag.casefold(): tag for it in endpoints for tag in _tags_of(it)}
    for tag in tags:
        if tag.casefold() not in known:
            raise NotFoundError("tag", tag, known.values())
    if not endpoints:
        message = f"{source.name} has no endpoints that are in use."
        raise UsageError("nothing_to_generate", message, "Deprecated ones are left out.")
    return [it for it in endpoints if _tag_of(it, tags)]


def _tags_of(endpoint: Endpoint) -> list[str]:
    """One without a tag goes by the start of its path."""
    return [it for it in endpoint.tags if it] or _named_steps(route_of(endpoint))[:1] or ["Other"]


def _named_steps(route: Route) -> list[str]:
    return [step for step in route if ANY not in step and not _PREAMBLE.fullmatch(step)]


def _tag_of(endpoint: Endpoint, wanted: Sequence[str]) -> str:
    folded = {tag.casefold() for tag in wanted}
    return next((tag for tag in _tags_of(endpoint) if not wanted or tag.casefold() in folded), "")
