"""What only a person decides: to freeze a baseline, to accept a finding, and to start anew."""

from collections.abc import Sequence
from functools import partial

from sendoff.drift.files import BaselineFiles
from sendoff.drift.ledger import Ledger, Tally, split_name
from sendoff.drift.reporting import events_of
from sendoff.drift.routes import Route, inferred
from sendoff.drift.upstreams import Upstream, Upstreams, upstream_named
from sendoff.model.base import Model
from sendoff.model.drift import Acceptance, Baseline, BaselineFile, DriftEvent, Standing
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.workspace.workspace import Workspace

_SHORTEST_PREFIX = len("fp_") + 4


class Decided(Model):
    baselines: list[Standing] = []
    events: list[DriftEvent] = []
    files: list[str] = []
    """The tracked files that were written or deleted."""


def chosen_baselines(workspace: Workspace, given: str, endpoint: str) -> list[tuple[Upstream, list[Tally]]]:
    """Those of one upstream or of all, and of one endpoint or of all."""
    upstreams, name = Upstreams(workspace), upstream_named(workspace, given)
    if name and name not in upstreams.names():
        raise NotFoundError("upstream", given, upstreams.names())

    among = upstreams.wanted(name)
    chosen = [(it, [tally for tally in it.tallies() if _is_meant(tally, endpoint)]) for it in among]
    if endpoint and not any(tallies for _, tallies in chosen):
        raise NotFoundError("baseline", endpoint, (tally.name for it in among for tally in it.tallies()))
    return chosen


def freeze(workspace: Workspace, upstream: str, endpoint: str, *, only_warm: bool) -> Decided:
    """They move from local state into their upstreams' files."""
    ledger, frozen, files = workspace.kept(Ledger), [], []
    with ledger.transaction():
        for owner, tallies in chosen_baselines(workspace, upstream, endpoint):
            local = [
                it for it in tallies if not owner.standing_of(it).file and (it.is_frozen or not only_warm)
            ]
            if not local:
                continue
            baselines = {it.name: owner.baseline_of(it) for it in local}
            files.append(file := workspace.kept(BaselineFiles).edit(owner.name, partial(_having, baselines)))
            for tally in local:
                ledger.drop(owner.name, tally)
                frozen.append(owner.standing_of(tally._replace(is_frozen=True)).replace(file=file))
    return Decided(baselines=frozen, files=files)


def reset(workspace: Workspace, upstream: str, endpoint: str) -> Decided:
    """Their drift goes with them. What was accepted stays, unless a whole upstream is reset."""
    ledger, dropped, forgotten, files = workspace.kept(Ledger), [], [], []
    with ledger.transaction():
        events = ledger.events()
        for owner, tallies in chosen_baselines(workspace, upstream, endpoint):
            dropped += (standings := list(map(owner.standing_of, tallies)))
            if any(it.file for it in standings) or (owner.location and not endpoint):
                change = partial(_lacking, tallies, keeps_accepted=bool(endpoint))
                files.append(workspace.kept(BaselineFiles).edit(owner.name, change))

            keys = {(it.route.key, it.status_class) for it in tallies}
            for tally in ledger.tallies(owner.name):
                if (tally.route.key, tally.status_class) in keys:
                    ledger.drop(owner.name, tally)
            for tally in tallies:
                ledger.keep_absences(owner.name, tally.name, {})
            for route in {it.route for it in tallies}:
                ledger.unsee(owner.name, route)
            forgotten += [it for it in events if it.upstream == owner.name and _is_drift_from(it, keys)]
        ledger.forget(forgotten)
    return Decided(baselines=dropped, events=forgotten, files=files)


def accept(workspace: Workspace, events: Sequence[DriftEvent], because: str) -> Decided:
    files = {
        workspace.kept(BaselineFiles).edit(upstream, partial(_accepting, events, because))
        for upstream in {it.upstream for it in events}
    }
    return Decided(events=list(events), files=sorted(files))


def take_back(workspace: Workspace, fingerprints: Sequence[str]) -> Decided:
    """An acceptance may have come from another machine, so it is looked for in the files."""
    files = workspace.kept(BaselineFiles)
    owners = {it: name for name, file in files.read().items() for it in file.content.accepted}
    meant = {_completed(it, list(owners), "accepted finding") for it in fingerprints}

    def without_them(file: BaselineFile) -> BaselineFile:
        return file.replace(accepted={key: it for key, it in file.accepted.items() if key not in meant})

    written = [files.edit(upstream, without_them) for upstream in sorted({owners[it] for it in meant})]
    return Decided(events=[it for it in events_of(workspace) if it.fingerprint in meant], files=written)


def dismiss(workspace: Workspace, events: Sequence[DriftEvent]) -> Decided:
    workspace.kept(Ledger).forget(events)
    return Decided(events=list(events))


def events_called(known: Sequence[DriftEvent], fingerprints: Sequence[str]) -> list[DriftEvent]:
    by_fingerprint = {it.fingerprint: it for it in known}
    meant = dict.fromkeys(_completed(it, list(by_fingerprint), "finding") for it in fingerprints)
    return [by_fingerprint[it] for it in meant]


def is_among(known: Sequence[DriftEvent], fingerprint: str) -> bool:
    return bool(_completions(fingerprint, [it.fingerprint for it in known]))


def _completions(given: str, known: list[str]) -> list[str]:
    """Its start is enough, as with a commit."""
    start = "fp_" + given.strip().lower().removeprefix("fp_")
    return [it for it in known if it.startswith(start)] if len(start) >= _SHORTEST_PREFIX else []


def _completed(given: str, known: list[str], kind: str) -> str:
    found = _completions(given, known)
    if len(found) > 1:
        raise UsageError("ambiguous_name", f'More than one fingerprint begins "{given}".', "Give more of it.")
    if not found:
        hint = "See `sendoff drift list`. To accept one from a replay, give its file as --har."
        raise UsageError("not_found", f'There is no {kind} "{given}".', hint)
    return found[0]


def _is_meant(tally: Tally, endpoint: str) -> bool:
    """As `GET /orders/{id}` or `GET /orders/7`, and perhaps with a status class after it."""
    if not endpoint:
        return True
    method, *rest = endpoint.split() or [""]
    route = Route.named(f"{method.upper()} {''.join(rest[:1])}")
    keys = route.key, route._replace(steps=inferred(route.steps)).key
    return bool(rest) and tally.route.key in keys and " ".join(rest[1:]).lower() in ("", tally.status_class)


def _is_drift_from(event: DriftEvent, baselines: set[tuple[str, str]]) -> bool:
    key = Route.named(event.endpoint).key
    if event.kind == "new_status":
        return any(key == route for route, _ in baselines)
    return event.category == "drift" and (key, f"{(event.status or 0) // 100}xx") in baselines


def _having(baselines: dict[str, Baseline], file: BaselineFile) -> BaselineFile:
    return file.replace(baselines=file.baselines | baselines)


def _lacking(tallies: list[Tally], file: BaselineFile, *, keeps_accepted: bool) -> BaselineFile:
    gone = {(it.route, it.status_class) for it in tallies}
    baselines = {name: it for name, it in file.baselines.items() if split_name(name) not in gone}
    return file.replace(baselines=baselines, accepted=file.accepted if keeps_accepted else {})


def _accepting(events: Sequence[DriftEvent], because: str, file: BaselineFile) -> BaselineFile:
    own = (it for it in events if it.upstream == file.upstream.lower())
    added = {it.fingerprint: Acceptance(finding=_described(it), because=because) for it in own}
    return file.replace(accepted=file.accepted | added)


def _described(event: DriftEvent) -> str:
    """An error's text is this machine's, and may differ each time."""
    return f"{event.endpoint}: {event.kind if event.place == 'connection' else event.message}"
