"""One upstream's baselines, from its tracked file and from local state, which the file overrules."""

from collections import defaultdict
from collections.abc import Iterator

from sendoff.drift.absences import Absences
from sendoff.drift.changes import Change, Yardstick, new_status
from sendoff.drift.files import BaselineFiles, Tracked
from sendoff.drift.ledger import Ledger, Tally, split_name
from sendoff.drift.observations import Observation
from sendoff.drift.routes import WILDCARD, Route
from sendoff.drift.shapes import Shape
from sendoff.model.drift import Acceptance, Baseline, BaselineFile, Standing
from sendoff.model.origins import origin_of
from sendoff.workspace.history import timestamp
from sendoff.workspace.workspace import Workspace

_WORDS_FOR_A_WILDCARD = 12
_MOST_COMPARED = 60
_FEWEST_TELLING_PLACES = 4
_LEAST_LIKENESS = 0.7
_ACCEPTED = "A person accepted it."


class Upstream:
    """It is read and changed within one transaction of the ledger, and ends with `save`."""

    def __init__(self, workspace: Workspace, name: str, tracked: Tracked | None) -> None:
        self.name = name
        self._ledger = workspace.kept(Ledger)
        self._most_places = workspace.limits.drift_places
        self.location = tracked.location if tracked else None
        file = tracked.content if tracked else BaselineFile(upstream=name)
        self._accepted: dict[str, Acceptance] = file.accepted
        self._shapes: dict[str, Shape] = {}
        self._unsaved: dict[str, Tally] = {}
        self._yardsticks: dict[str, Yardstick] = {}
        self._absences: dict[str, Absences] = {}
        self._tracked: dict[str, Baseline] = {}

        self._tallies = defaultdict[str, dict[str, Tally]](dict)
        """By their routes' keys, and then by status class."""

        for tally in self._ledger.tallies(name):
            self._put(tally)
        for written, baseline in file.baselines.items():
            statuses = frozenset(baseline.statuses)
            tally = Tally(*split_name(written), baseline.samples, "", baseline.until, statuses, True)
            self._tracked[tally.name] = baseline
            self._put(tally)

    def tallies(self) -> list[Tally]:
        found = (tally for by_class in self._tallies.values() for tally in by_class.values())
        return sorted(found, key=lambda it: (it.route.steps, it.name))

    def standing_of(self, tally: Tally) -> Standing:
        return Standing(
            upstream=self.name,
            endpoint=str(tally.route),
            status_class=tally.status_class,
            state="frozen" if tally.is_frozen else "warming",
            samples=tally.samples,
            hours=None if tally.is_frozen else int(tally.hours * 10) / 10,
            file=self.location if tally.name in self._tracked else None,
        )

    def why_accepted(self, fingerprint: str) -> str | None:
        acceptance = self._accepted.get(fingerprint)
        return (acceptance.because or _ACCEPTED) if acceptance else None

    def route_of(self, observation: Observation) -> Route:
        """The template that it belongs to. What a document declares is never taken for a wildcard's."""
        route = observation.route
        if same := self._of(route):
            return route if observation.declared else same[0].route
        if observation.declared:
            return route
        known = (tally.route for by_class in self._tallies.values() for tally in by_class.values())
        covering = (it for it in known if it.covers(route))
        closest = min(covering, key=lambda it: (it.key.count("{}"), it.key), default=route)
        return route if self._would_spoil(observation, closest) else closest

    def tally_at(self, route: Route, status_class: str) -> Tally | None:
        return self._tallies.get(route.key, {}).get(status_class)

    def frozen_since(self, route: Route, status_class: str) -> str | None:
        """From when on an answer of that class is judged, if only by its status."""
        own = self.tally_at(route, status_class)
        if own and own.is_frozen:
            return own.last
        return min((it.last for it in self._of(route) if it.is_frozen), default=None)

    def new_status_in(self, observation: Observation, route: Route) -> Change | None:
        known = {status for it in self._of(route) if it.is_frozen for status in it.statuses}
        return new_status(observation.status, known) if known and observation.status not in known else None

    def changes_in(
        self, observation: Observation, frozen: Tally, *, is_replayed: bool = False
    ) -> list[Change]:
        """A replay rests on its own recordings, and not on what this machine has missed before."""
        name, body = frozen.name, observation.body
        if name not in self._yardsticks:
            baseline = self.baseline_of(frozen)
            self._yardsticks[name] = Yardstick(baseline, is_of_errors=frozen.status_class == "4xx")
            self._absences[name] = Absences(
                baseline, {} if is_replayed else self._ledger.absences(self.name, name)
            )
        missed = self._absences[name].note(body, observation.recording.body)
        return self._yardsticks[name].changes_in(body, missed)

    def learn(self, observation: Observation, route: Route) -> Tally:
        known = self.tally_at(route, observation.status_class)
        tally = known or Tally(route, observation.status_class)
        self._shape_of(tally).learn(observation.body, self._most_places)
        time, statuses = observation.recording.time, frozenset([observation.status])
        tally = tally.joined_with(Tally(route, tally.status_class, 1, time, time, statuses))
        self._unsaved[tally.name] = self._put(tally)
        if known is None and tally.status_class == "2xx" and not observation.declared:
            return self._widened(tally)
        return tally

    def baseline_of(self, tally: Tally) -> Baseline:
        """For one that is warming, what it would be if it froze now."""
        if tally.is_frozen:
            return self._tracked.get(tally.name) or self._ledger.baseline(self.name, tally)
        statuses = {status for it in self._of(tally.route) for status in it.statuses}
        return Baseline(
            samples=tally.samples,
            until=min(tally.last, timestamp()),  # a clock that was ahead must not blind it
            statuses=tuple(sorted(statuses)),
            body=self._shape_of(tally).expectations(),
        )

    def freeze(self, tally: Tally) -> None:
        baseline = self.baseline_of(tally)
        frozen = self._put(
            tally._replace(is_frozen=True, last=baseline.until, statuses=frozenset(baseline.statuses))
        )
        self._unsaved.pop(tally.name, None)
        self._ledger.keep(self.name, frozen, baseline)

    def save(self) -> None:
        for name, tally in self._unsaved.items():
            self._ledger.keep(self.name, tally, self._shapes[name])
        for name, absences in self._absences.items():
            self._ledger.keep_absences(self.name, name, absences.runs)

    def _of(self, route: Route) -> list[Tally]:
        return list(self._tallies.get(route.key, {}).values())

    def _put(self, tally: Tally) -> Tally:
        self._tallies[tally.route.key][tally.status_class] = tally
        return tally

    def _shape_of(self, tally: Tally) -> Shape:
        if tally.name not in self._shapes:
            self._shapes[tally.name] = self._ledger.shape(self.name, tally) if tally.samples else Shape()
        return self._shapes[tally.name]

    def _would_spoil(self, observation: Observation, wide: Route) -> bool:
        """/articles/feed is no article, and learned as one it would make every field of those optional."""
        tally = self.tally_at(wide, "2xx")
        if not tally or tally.is_frozen or WILDCARD not in wide.steps:
            return False
        if observation.status_class != "2xx" or not observation.is_whole:
            return False
        own = Shape()
        own.learn(observation.body, self._most_places)
        known = self._shape_of(tally)
        shares_no_field = own.fields and known.fields and own.fields.keys().isdisjoint(known.fields)
        return bool(shares_no_field) or own.types.isdisjoint(known.types)

    def _widened(self, tally: Tally) -> Tally:
        """Many routes that differ in one word, and that answer alike, are one with a variable there."""
        own = self._places_of(tally)
        if len(own) < _FEWEST_TELLING_PLACES and "not JSON" not in self._shape_of(tally).types:
            return tally  # unrelated endpoints share answers such as [] and {"ok": true}
        for wide in tally.route.widenings():
            siblings = [] if self._of(wide) else list(self._warming_below(wide))
            if len(siblings) < _WORDS_FOR_A_WILDCARD:
                continue
            alike = [it for it in siblings[-_MOST_COMPARED:] if _are_alike(own, self._places_of(it))]
            if len(alike) >= _WORDS_FOR_A_WILDCARD:
                for member in [it for sibling in alike for it in self._of(sibling.route)]:
                    self._move(member, wide)
                return self._tallies[wide.key][tally.status_class]
        return tally

    def _warming_below(self, wide: Route) -> Iterator[Tally]:
        for by_class in self._tallies.values():
            tally = by_class.get("2xx")
            if tally and wide.covers(tally.route) and not any(it.is_frozen for it in by_class.values()):
                yield tally

    def _places_of(self, tally: Tally) -> set[str]:
        return self._shape_of(tally).places()

    def _move(self, tally: Tally, wide: Route) -> None:
        target = self.tally_at(wide, tally.status_class) or Tally(wide, tally.status_class)
        self._shape_of(target).absorb(self._shape_of(tally))
        self._shape_of(target).tidy(self._most_places)
        self._unsaved[target.name] = self._put(target.joined_with(tally))

        del self._tallies[tally.route.key][tally.status_class], self._shapes[tally.name]
        self._unsaved.pop(tally.name, None)
        self._ledger.drop(self.name, tally)


class Upstreams(dict[str, Upstream]):
    """Each is read when it is first asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tracked = workspace.kept(BaselineFiles).read()

    def __missing__(self, name: str) -> Upstream:
        return self.setdefault(name, Upstream(self._workspace, name, self._tracked.get(name)))

    def names(self) -> list[str]:
        """Of those that have a baseline or a file."""
        return sorted(self._tracked.keys() | self._workspace.kept(Ledger).upstreams())

    def wanted(self, name: str) -> list[Upstream]:
        """That one, or all if `name` is empty."""
        return [self[it] for it in ([name] if name else self.names())]


def _are_alike(places: set[str], others: set[str]) -> bool:
    return len(places & others) >= _LEAST_LIKENESS * len(places | others)


def upstream_named(workspace: Workspace, given: str) -> str:
    """A person may give a URL, or other letter case."""
    origin = origin_of(given)
    return workspace.manifest().drift.name_of(origin) if origin else given.strip().lower()
