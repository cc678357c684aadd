"""From an incident to a scenario that makes a sandbox fail in the same way."""

from itertools import count

from pydantic import Field

from sendoff.contracts.apis import find_api
from sendoff.drift.documents import Documents
from sendoff.drift.incidents import api_for, incident_called
from sendoff.drift.reporting import bring_up_to_date
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.results import Verdict
from sendoff.model.sandbox import ScenarioRun
from sendoff.model.scenarios import Scenario
from sendoff.openapi.matching import path_of
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.areas.drift import patience_of
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.sandbox.scenarios.files import ScenarioFiles

_LONGEST_STEM = 40
"""A longer name would lose its number when it is cut to a file's."""


class Reproduce(Sized):
    incident: AnyText = Field(
        default="",
        description="Its fingerprint, or an id from history or the capture. By default the newest.",
    )
    spec: AnyText = Field(
        default="", description="The API's name or document. By default the one it went to."
    )


class Reproduced(Model):
    verdict: Verdict
    reason: str
    reproduced: bool = False
    fingerprint: str | None = None
    spec: str | None = None
    scenario: str | None = None
    path: str | None = None
    run: ScenarioRun | None = None

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="Reproduce an incident",
        when="drift_events shows an incident, and you want your own tests to meet it; then use set_mode.",
        when_not="for a failure that was never recorded; use scenario_list or arm_fault.",
        keywords="recorded outage production 503 429 timeout happen again locally recreate regression",
    ),
    example={},
)
async def reproduce(context: Context, arguments: Reproduce) -> Reproduced:
    """Writes a recorded 5xx, 429 or unreachable call as a file in scenarios/, and runs that on a throwaway
    sandbox. FINDINGS means that the failure now happens locally. The provider is never called.
    """
    from sendoff.sandbox.reproducing import reproduced, scenario_for  # the app starts without a web server

    session = context.session
    await bring_up_to_date(session, patience_of(context))
    incident = incident_called(context.workspace, arguments.incident)
    if incident is None:
        return Reproduced(verdict=Verdict.UNVERIFIABLE, reason="No incident has been recorded.")

    recording, fingerprint = incident
    api = (
        find_api(session, arguments.spec)
        if arguments.spec
        else api_for(recording, await Documents.of(session))
    )
    if api is None:
        reason = (
            f"There is no sandbox to run it against, since no one OpenAPI document has {recording.method} "
            f"{path_of(recording.url)}. Put the API's in specs/, or name it as the spec."
        )
        return Reproduced(verdict=Verdict.UNVERIFIABLE, reason=reason, fingerprint=fingerprint)

    body = session.redactor.body(recording.body)  # a secret may have become known since
    draft = scenario_for(recording.replace(body=body), api.document)
    writing = Writing(action=f'write the scenario "{draft.name}"')
    scenario, path = await write_once_approved(context, writing, lambda within: _saved(within, draft))
    outcome = await reproduced(scenario, api.document, session.limits)
    return Reproduced(
        **dict(outcome), fingerprint=fingerprint, spec=api.spec, scenario=scenario.name, path=path
    )


def _saved(context: Context, draft: Scenario) -> tuple[Scenario, str]:
    """A file that does the same is used again. One that differs may have been edited, and is left alone."""
    files, store = ScenarioFiles(context.workspace), context.workspace.store
    scenario, numbers = draft, count(2)
    with store.lock():
        while store.path(location := files.location_for(scenario.name)).exists():
            former = files.read(location).reading
            if isinstance(former, Scenario) and former.replace(description=draft.description) == scenario:
                return former, location
            scenario = draft.replace(name=f"{draft.name[:_LONGEST_STEM]}-{next(numbers)}")
        return scenario, files.save(scenario)
