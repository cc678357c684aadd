"""The changes that a person has yet to review."""

import asyncio
from contextlib import suppress

from sendoff.contracts.apis import Api, providers_in
from sendoff.contracts.reviewing.baselines import Baseline, Baselines, digest_of, version_now
from sendoff.contracts.reviewing.callers import Hit, callers_of
from sendoff.contracts.texts import WorkspaceTexts
from sendoff.engine.session import Session
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.openapi.diffing.changes import Change, changes_between
from sendoff.openapi.diffing.report import Diff, diff_of
from sendoff.openapi.severity import Severity, reaches
from sendoff.openapi.sources import Source
from sendoff.workspace.outline import Node


class ChangeWithHits(Change):
    hits: list[Hit]
    """What calls its endpoint."""


class SpecChanges(Diff):
    findings: list[ChangeWithHits]  # type: ignore[assignment]
    api: str
    since: str | None = None
    """When the baseline was taken. None if the base is another document."""

    is_reviewed: bool = False
    """Whether a person took it. If not, it is the document as Sendoff first saw it."""

    digest: str | None = None
    ref: Ref


async def with_hits(api: Api, base: Source, revision: Source, fail_on: Severity) -> SpecChanges:
    diff = await asyncio.to_thread(lambda: diff_of(base.definition, revision.definition, fail_on))
    callers = callers_of(api, (base.definition, revision.definition)) if diff.findings else {}

    def hitting(change: Change) -> ChangeWithHits:
        is_called = not change.place.startswith("webhook")
        return ChangeWithHits(**vars(change), hits=callers.get(change.endpoint, []) if is_called else [])

    facts = {name: value for name, value in diff if name != "findings"}
    return SpecChanges(**facts, findings=list(map(hitting, diff.findings)), api=api.name, ref=api.ref)


async def changes_since_review(api: Api, fail_on: Severity) -> SpecChanges:
    baselines, now = Baselines(api.session), await asyncio.to_thread(version_now, api.session, api.spec)
    known, digest = baselines.all().get(api.spec), digest_of(now.files)
    baseline = known or baselines.keep(api.spec, now.files, is_reviewed=False)
    changes = (await with_hits(api, baselines.source(api.spec), now.source, fail_on)).replace(
        since=baseline.since, is_reviewed=baseline.is_reviewed, digest=digest
    )
    if known:
        return changes
    reason = "There is no earlier version to compare with. Changes count from now on."
    return changes.replace(verdict=Verdict.UNVERIFIABLE, reason=reason)


async def mark_reviewed(api: Api, digest: str) -> Baseline:
    """With a `digest`, only the version that was shown can be marked."""
    now = await asyncio.to_thread(version_now, api.session, api.spec)
    if digest not in ("", digest_of(now.files)):
        hint = "Look at its changes again."
        raise UsageError("changed_meanwhile", f"{api.spec} has changed since you looked.", hint)
    return Baselines(api.session).keep(api.spec, now.files, is_reviewed=True)


async def unreviewed_breaks(session: Session, outline: list[Node]) -> list[tuple[Api, int]]:
    """Each API that has changes which can break a client, and how many."""
    baselines, providers = Baselines(session), list(providers_in(session, outline))
    bound = {it.spec for it in providers}
    unbound = [Api(session, spec) for spec in baselines.all() if spec not in bound]

    found = []
    for api in (*providers, *unbound):
        with suppress(SendoffError):  # it is gone, or broken
            if count := await _breaking(api, baselines):
                found.append((api, count))
    return found


async def _breaking(api: Api, baselines: Baselines) -> int:
    """A document is parsed only when its files have changed since it was last asked."""
    baseline, texts = baselines.all().get(api.spec), WorkspaceTexts(api.session)
    if baseline and digest_of({it: texts.read(it) for it in baseline.files}) == baseline.compared:
        return baseline.breaking

    source, files = await asyncio.to_thread(version_now, api.session, api.spec)
    if baseline is None:
        if api.spec not in baselines.all():
            baselines.keep(api.spec, files, is_reviewed=False)
        return 0

    base = baselines.source(api.spec)
    changes = await asyncio.to_thread(lambda: changes_between(base.definition, source.definition))
    if baselines.all().get(api.spec) != baseline:  # it was reviewed, or counted, in the meantime
        return await _breaking(api, baselines)

    count = sum(reaches(it.severity, "warning") for it in changes)
    baselines.note(api.spec, baseline.replace(compared=digest_of(files), files=[*files], breaking=count))
    return count
