"""A person's decisions about baselines and findings. No tool makes these."""

from pydantic import Field

from sendoff.drift import deciding
from sendoff.drift.deciding import Decided
from sendoff.drift.replaying import replay
from sendoff.drift.reporting import Warmup, bring_up_to_date, events_of, warmup_of
from sendoff.drift.sources import stored_since
from sendoff.drift.upstreams import upstream_named
from sendoff.model.base import Model
from sendoff.model.drift import DriftEvent, Expectation, Standing
from sendoff.model.errors import UsageError
from sendoff.operations.areas.drift import recordings_of
from sendoff.operations.arguments import Arguments, Confirmable
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.flow_arguments import Names

__all__ = ["Decided"]

_DECIDES = Effect.WRITES | Effect.PERSON_ONLY


class NamesBaselines(Arguments):
    upstream: str = ""
    endpoint: str = ""
    """Such as `GET /orders/{id}`, perhaps with a status class after it."""


class ShownBaseline(Standing):
    statuses: list[int]
    body: dict[str, Expectation]


class ShownBaselines(Model):
    baselines: list[ShownBaseline]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def show_baselines(context: Context, arguments: NamesBaselines) -> ShownBaselines:
    """Gives what baselines expect. For one that is warming, that is what it would expect if it froze now."""
    await bring_up_to_date(context.session)
    shown = []
    for upstream, tallies in deciding.chosen_baselines(
        context.workspace, arguments.upstream, arguments.endpoint
    ):
        for tally in tallies:
            baseline, standing = upstream.baseline_of(tally), upstream.standing_of(tally)
            shown.append(
                ShownBaseline(**dict(standing), statuses=list(baseline.statuses), body=baseline.body)
            )
    return ShownBaselines(baselines=shown)


class FreezeBaselines(NamesBaselines):
    only_warm: bool = False


@operation(_DECIDES, example={})
async def freeze_baselines(context: Context, arguments: FreezeBaselines) -> Decided:
    """Ends the warm-up of baselines, and writes them to baselines/, where git and CI find them."""
    await bring_up_to_date(context.session)
    return deciding.freeze(
        context.workspace, arguments.upstream, arguments.endpoint, only_warm=arguments.only_warm
    )


class ResetBaselines(Confirmable, NamesBaselines):
    pass


def _would_forget(context: Context, arguments: ResetBaselines) -> str:
    of_whom = " of ".join(filter(None, (arguments.endpoint, arguments.upstream))) or "every upstream"
    also = "" if arguments.endpoint else ", and what was accepted"
    return f"forget the baselines of {of_whom} with their drift{also}"


@operation(_DECIDES | Effect.DESTROYS, consent=_would_forget, example={"confirm": True})
async def reset_baselines(context: Context, arguments: ResetBaselines) -> Decided:
    """Forgets baselines, also those in files. They are learned anew from the traffic that follows."""
    await bring_up_to_date(context.session)
    return deciding.reset(context.workspace, arguments.upstream, arguments.endpoint)


class SetWarmup(Arguments):
    samples: int | None = Field(default=None, ge=1)
    hours: float | None = Field(default=None, ge=0, allow_inf_nan=False)


@operation(_DECIDES, example={"samples": 20, "hours": 1})
async def set_warmup(context: Context, arguments: SetWarmup) -> Warmup:
    """Sets how much a baseline has to have seen before it freezes by itself. It goes in workspace.json."""
    given = {f"warmup_{name}": value for name, value in arguments if value is not None}
    context.workspace.edit_manifest(lambda it: it.replace(drift=it.drift.replace(**given)))
    await bring_up_to_date(context.session)
    return warmup_of(context.workspace)


class NamesFindings(Arguments):
    fingerprints: Names = ()
    is_all: bool = False
    upstream: str = ""

    def among(self, context: Context, known: list[DriftEvent]) -> list[DriftEvent]:
        if self.is_all == bool(self.fingerprints):
            raise UsageError("invalid_arguments", "Give either fingerprints or --all.")
        name = upstream_named(context.workspace, self.upstream)
        own = [it for it in known if name in ("", it.upstream)]
        return (
            [it for it in own if not it.because]
            if self.is_all
            else deciding.events_called(own, self.fingerprints)
        )


class AcceptDrift(NamesFindings):
    because: str = ""
    files: Names = ()
    """The HAR files whose replay found them."""


@operation(_DECIDES, example={"is_all": True, "because": "Announced in the changelog"})
async def accept_drift(context: Context, arguments: AcceptDrift) -> Decided:
    """Writes findings to baselines/ as accepted, after which they count in no verdict."""
    workspace, files = context.workspace, arguments.files
    await bring_up_to_date(context.session)
    known = [] if files else events_of(workspace)
    if files or not all(deciding.is_among(known, it) for it in arguments.fingerprints):
        recordings = recordings_of(context, files) if files else stored_since(workspace, "")
        gates = (await replay(context.session, recordings, "", "low", is_named=bool(files))).upstreams
        known += [it for gate in gates.values() for it in (*gate.findings, *gate.accepted)]
    return deciding.accept(workspace, arguments.among(context, known), arguments.because)


class TakeBack(Arguments):
    fingerprints: Names = ()


@operation(_DECIDES, example={})
async def take_back_acceptance(context: Context, arguments: TakeBack) -> Decided:
    """Makes accepted findings count again."""
    return deciding.take_back(context.workspace, arguments.fingerprints)


@operation(_DECIDES, example={"is_all": True})
async def dismiss_drift(context: Context, arguments: NamesFindings) -> Decided:
    """Clears findings from this machine's list, until they are seen again."""
    await bring_up_to_date(context.session)
    return deciding.dismiss(context.workspace, arguments.among(context, events_of(context.workspace)))
