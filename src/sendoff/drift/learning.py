"""Taking recordings in: each warms a baseline up, or is judged against one that is frozen."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice

from sendoff.drift.changes import Change, incident_in
from sendoff.drift.documents import Documents
from sendoff.drift.ledger import Ledger, Tally
from sendoff.drift.observations import Observation, Observer
from sendoff.drift.routes import Route
from sendoff.drift.sources import newest_positions, stored_after
from sendoff.drift.upstreams import Upstream, Upstreams
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.traffic import Recording
from sendoff.model.wording import counted

BATCH = 100
"""How many recordings are taken in before anything else gets a turn."""


class Intake(Model):
    """What became of some recordings."""

    learned: int = 0
    compared: int = 0
    incidents: int = 0
    known: int = 0
    """They had been taken in before."""

    left_out: int = 0

    @property
    def in_words(self) -> str:
        fates = {
            "learned": self.learned,
            "compared with a frozen baseline": self.compared,
            "failed": self.incidents,
            "known already": self.known,
            "left out": self.left_out,
        }
        told = ", ".join(f"{number:,} {fate}" for fate, number in fates.items() if number)
        return f"{counted(sum(fates.values()), 'exchange')}: {told or 'nothing to learn'}."


async def catch_up(session: Session, most_batches: int | None = None) -> bool:
    """Take in what history and the capture have gained, and say whether that was all."""
    observer = None
    for _ in count() if most_batches is None else range(most_batches):
        if not _is_behind(session):
            return True
        observer = observer or Observer(session, await Documents.of(session))
        with _learning(session, observer) as learner:
            taken = learner.take_stored()
        if taken < BATCH:  # under a flood there is always more by the next turn, which is for the next look
            return True
        await asyncio.sleep(0)
    return not _is_behind(session)


async def learn_from(session: Session, recordings: Sequence[Recording]) -> Intake:
    """Those of a file that a person has named. They are judged whenever they were made."""
    observer, outcomes = Observer(session, await Documents.of(session)), list[str]()
    in_order = sorted(recordings, key=lambda it: it.time)
    for start in range(0, len(in_order), BATCH):
        with _learning(session, observer) as learner:
            outcomes += [learner.take(it, is_named=True) for it in in_order[start : start + BATCH]]
        await asyncio.sleep(0)
    return Intake(**{outcome: outcomes.count(outcome) for outcome in set(outcomes)})


def freeze_what_is_warm(session: Session) -> None:
    """The warm-up may have been shortened since a baseline's last sample."""
    workspace = session.workspace
    settings = workspace.manifest().drift
    with workspace.kept(Ledger).transaction():
        for upstream in Upstreams(workspace).wanted(""):
            for tally in upstream.tallies():
                if not tally.is_frozen and settings.is_warm(tally.samples, tally.hours):
                    upstream.freeze(tally)


class _Learner:
    def __init__(self, session: Session, observer: Observer) -> None:
        self._workspace = session.workspace
        self._observer = observer
        self._ledger = session.workspace.kept(Ledger)
        self._settings = session.workspace.manifest().drift
        self._upstreams = Upstreams(session.workspace)
        self._room = session.limits.drift_baselines - self._ledger.count_baselines()
        observer.sandboxes = self._ledger.sandboxes()

    def take_stored(self) -> int:
        """Gives how many there were."""
        newest, read = newest_positions(self._workspace), self._ledger.positions()
        # A store that is behind what was read of it has been emptied or replaced.
        positions = {
            store: read.get(store, 0) if read.get(store, 0) <= at else 0 for store, at in newest.items()
        }
        batch = list(islice(stored_after(self._workspace, dict(positions)), BATCH))
        for stored in batch:
            positions[stored.store] = stored.position
            if stored.recording:
                self.take(stored.recording, is_named=False)
        self._ledger.move_to(positions)
        return len(batch)

    def take(self, recording: Recording, *, is_named: bool) -> str:
        """Gives the field of `Intake` that it counts towards."""
        observation = self._observer.observe(recording)
        if observation is None:
            return "left_out"
        upstream = self._upstreams[observation.upstream]
        route = upstream.route_of(observation)
        if not self._ledger.is_news(recording, upstream.name, route):
            return "known"

        if incident := incident_in(recording):
            self._ledger.note(observation.event_of(incident, route), recording)
            return "incidents"
        if declared := observation.declared:
            divergences = declared.divergences(observation.response, is_whole=observation.is_whole)
            self._note(divergences, observation, route)
        return self._learn_or_judge(observation, upstream, route, is_named=is_named)

    def save(self) -> None:
        for upstream in self._upstreams.values():
            upstream.save()
        self._ledger.keep_sandboxes(self._observer.sandboxes)
        self._ledger.prune()

    def _learn_or_judge(
        self, observation: Observation, upstream: Upstream, route: Route, *, is_named: bool
    ) -> str:
        self._freeze_if_warm(upstream, upstream.tally_at(route, observation.status_class))
        tally = upstream.tally_at(route, observation.status_class)
        since = upstream.frozen_since(route, observation.status_class)
        is_judged = since is not None and (is_named or observation.recording.time > since)

        # A new status is not learned until it is accepted, or it would in time vouch for itself.
        if change := upstream.new_status_in(observation, route):
            event = observation.event_of(change, route)
            if is_judged:
                self._ledger.note(event)
            if not upstream.why_accepted(event.fingerprint):
                return "compared" if is_judged else "left_out"

        if not observation.is_whole:
            return "left_out"
        if tally and tally.is_frozen:
            self._note(upstream.changes_in(observation, tally) if is_judged else [], observation, route)
            return "compared" if is_judged else "left_out"

        if tally is None and self._room <= 0:
            return "left_out"
        self._room -= tally is None
        self._freeze_if_warm(upstream, upstream.learn(observation, route))
        return "learned"

    def _freeze_if_warm(self, upstream: Upstream, tally: Tally | None) -> None:
        if tally and not tally.is_frozen and self._settings.is_warm(tally.samples, tally.hours):
            upstream.freeze(tally)

    def _note(self, changes: list[Change], observation: Observation, route: Route) -> None:
        for change in changes:
            self._ledger.note(observation.event_of(change, route))


@contextmanager
def _learning(session: Session, observer: Observer) -> Iterator[_Learner]:
    """Other processes learn too, so all that a batch reads and writes is one transaction."""
    with session.workspace.kept(Ledger).transaction():
        learner = _Learner(session, observer)
        yield learner
        learner.save()


def _is_behind(session: Session) -> bool:
    read = session.workspace.kept(Ledger).positions()
    return any(read.get(store, 0) != newest for store, newest in newest_positions(session.workspace).items())
