"""What in a workspace needs a hand."""

from sendoff.model.attention import Finding, Findings
from sendoff.operations.areas.variables import InEnvironment
from sendoff.operations.arguments import Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page


@operation(
    Effect.READS,
    usage=Usage(
        title="List what needs attention",
        when="as a first call, or to learn what is wrong now. An empty list does not mean all was tested.",
        when_not="for every failed send, also those since mended; use recent_failures.",
        keywords="problems issues broken wrong failing triage overview status todo fix alerts",
        minimal=True,
    ),
    example={},
)
async def what_needs_attention(context: Context, arguments: Paged) -> Page[Finding]:
    """Lists failing monitors, runs and requests, bad certificates, broken files, empty secrets and API
    changes. The most severe come first, each with a ref and a next step.
    """
    return Page[Finding](items=await _findings(context, None))


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_problems(context: Context, arguments: InEnvironment) -> Findings:
    """As `what_needs_attention`, but all at once, and for the environment that has this id."""
    return Findings(findings=await _findings(context, arguments.environment))


async def _findings(context: Context, environment_id: str | None) -> list[Finding]:
    from sendoff.insight.attention.finding import find_problems  # the app starts without it

    active = context.workspace.active_environment_id()
    return await find_problems(context.session, active if environment_id is None else environment_id)
