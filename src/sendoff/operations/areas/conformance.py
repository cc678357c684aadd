"""Holding what an API has answered against its document."""

from pydantic import Field

from sendoff.contracts.conformance import Conformance, Departure, conformance_of
from sendoff.contracts.coverage import Coverage, EndpointCoverage, coverage_of
from sendoff.contracts.traffic import calls_to, latest_run_of
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names

__all__ = ["Conformance", "Coverage", "Departure", "EndpointCoverage"]


class LooksAtTraffic(Sized, NamesApi):
    environment: AnyText | None = Field(
        default=None, description="Only what was sent under it. By default any."
    )
    run_ids: Names = Field(default=(), description='Only what these runs sent. "last" is the newest run.')

    def environment_name(self, context: Context) -> str | None:
        if self.environment is None:
            return None
        environment = context.workspace.environment(self.environment)
        return environment.name if environment else ""

    def runs(self, context: Context) -> list[str]:
        return [context.workspace.runs.get(run_id).run_id for run_id in self.run_ids]


class CheckConformance(LooksAtTraffic):
    endpoint: AnyText = Field(default="", description='Only this operationId, or such as "GET /orders".')
    responses: int = Field(
        default=20, ge=1, le=1000, description="How many of the newest, for each endpoint and status."
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="Compare responses with the document",
        when="to see if an API really answers as its OpenAPI document says. It sends nothing.",
        when_not="to compare two documents; use openapi_diff.",
        keywords="get_drift contract spec match obey violation undeclared status missing field wrong type",
    ),
    example={"spec": "Shop"},
)
async def conformance(context: Context, arguments: CheckConformance) -> Conformance:
    """Lists how the responses in history depart from the document. What is masked is unverifiable."""
    api = arguments.api(context)
    calls = calls_to(api, environment=arguments.environment_name(context), run_ids=arguments.runs(context))
    if arguments.endpoint:
        wanted = api.endpoint(arguments.endpoint)
        calls = (call for call in calls if call.endpoint is wanted)
    return conformance_of(api, calls, arguments.responses)


class ApiCoverage(LooksAtTraffic):
    history: bool = Field(default=False, description="Count all of history, and not just runs.")
    min_percent: float = Field(
        default=0, ge=0, le=100, description="FINDINGS if fewer endpoints were called."
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="Measure an API's coverage",
        when="after a run, to see which operations and statuses no test exercises.",
        when_not="to see if the responses were right; use conformance.",
        keywords="openapi spec untested never called exercised gaps missing tests percent",
    ),
    example={"spec": "Shop", "history": True},
)
async def api_coverage(context: Context, arguments: ApiCoverage) -> Coverage:
    """Gives the endpoints and statuses that its latest run exercised or missed, and undocumented ones."""
    api, environment = arguments.api(context), arguments.environment_name(context)
    if arguments.history:
        return coverage_of(api, calls_to(api, environment=environment), [], arguments.min_percent)

    run_ids = arguments.runs(context)
    if not run_ids and (latest := latest_run_of(api, environment)):
        run_ids = [latest]
    calls = calls_to(api, environment=environment, run_ids=run_ids) if run_ids else ()
    return coverage_of(api, calls, run_ids, arguments.min_percent)
