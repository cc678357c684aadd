"""Fuzzing a local API, and keeping what that finds."""

from secrets import randbelow
from typing import Annotated

from pydantic import Field

from sendoff.contracts.fuzzing.findings import KINDS, Finding, FuzzReport, Kind
from sendoff.contracts.fuzzing.running import Fuzzing, FuzzPlan
from sendoff.contracts.fuzzing.saving import FOLDER, save_finding
from sendoff.contracts.trials import chosen_endpoints, refuse_unknown_parameters
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.arguments import AnyText, Decoded, Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.trial_arguments import TriesEndpoints

__all__ = ["KINDS", "Finding", "FuzzReport"]

SEEDS = 1_000_000


class ApiFuzz(TriesEndpoints):
    include_delete: bool = Field(default=False, description="True once the user has asked for DELETE too.")
    random_cases: int = Field(
        default=50, ge=0, le=10_000, description="For each endpoint, after its boundaries."
    )
    seed: int | None = Field(default=None, ge=0, description="An earlier report's, for the same cases again.")
    kinds: Annotated[tuple[Kind, ...], Decoded] = Field(default=(), description="Report only these.")
    sender: AnyText = Field(default="", description="The identity to send as.")
    timeout_ms: int = Field(default=10_000, ge=1, description="For each case.")


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Fuzz a local API",
        when="to find inputs that break an API on this machine. It writes junk, so use a throwaway database. "
        "While state is running, poll get_run, and then call get_fuzz_report.",
        when_not="for a remote host, which it refuses, or to see who may call what; use access_matrix.",
        keywords="schemathesis property based random boundary invalid malformed input crash 500 robustness",
    ),
    example={"spec": "Shop", "endpoints": ["GET /health"], "environment": "Local"},
)
async def api_fuzz(context: Context, arguments: ApiFuzz) -> FuzzReport:
    """Sends boundary, invalid and random cases made from the OpenAPI document. Gives server errors, invalid
    input that was accepted, and responses that the document lacks, each with its smallest example.
    """
    api = arguments.api(context)
    refuse_unknown_parameters(api, arguments.params)
    chosen = chosen_endpoints(api, arguments.endpoints, arguments.exclude)
    endpoints = [it for it in chosen if arguments.include_delete or it.method != "DELETE"]
    if not endpoints:
        hint = "DELETE is left out unless you include it." if chosen else "Choose an endpoint."
        raise UsageError("empty_run", f"There is nothing to fuzz in {api.name}.", hint)

    seed = randbelow(SEEDS) if arguments.seed is None else arguments.seed
    plan = FuzzPlan(
        endpoints, seed, arguments.random_cases, arguments.params, arguments.kinds or tuple(KINDS)
    )
    options = arguments.options(context, arguments.sender, arguments.timeout_ms)
    fuzzing = Fuzzing(api, context.caller, options, plan)
    if arguments.endpoints and len(endpoints) < len(chosen):
        fuzzing.warn(["DELETE was left out, since it was not included."])
    return await fuzzing.report_to(context.listener)


class GetFuzzReport(Sized, NamesApi):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Read the latest fuzzing",
        when="api_fuzz returned before its end, or to see its findings again. It sends nothing.",
        when_not="to fuzz anew; use api_fuzz.",
        keywords="fuzzer findings results previous last seed",
    ),
    example={"spec": "Shop"},
)
async def get_fuzz_report(context: Context, arguments: GetFuzzReport) -> FuzzReport:
    """Gives what an API's latest fuzzing found, also while it goes on."""
    api = arguments.api(context)
    return FuzzReport.latest(api) or FuzzReport(api=api.name, reason="It has not been fuzzed yet.")


class SaveFuzzFinding(NamesApi):
    finding: AnyText = Field(default="", description="Its id in the latest report. By default all of them.")
    folder: Name = Field(default=FOLDER, description="In the API's collection.")


class SavedFindings(Model):
    requests: list[Ref]


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Save a fuzz finding as a request",
        when="to reproduce what api_fuzz found, or keep it as a regression test.",
        when_not="for any other request; use save_request.",
        keywords="fuzzer crash failing case keep",
    ),
    example={"spec": "Shop"},
)
async def save_fuzz_finding(context: Context, arguments: SaveFuzzFinding) -> SavedFindings:
    """Saves a finding's smallest case in the API's collection, with a check that fails until it is mended."""
    api = arguments.api(context)
    report = FuzzReport.latest(api)
    ids = [arguments.finding] if arguments.finding else [it.id for it in (report.findings if report else ())]
    return SavedFindings(requests=[save_finding(api, it, arguments.folder).ref for it in ids])
