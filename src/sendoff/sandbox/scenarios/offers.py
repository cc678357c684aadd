"""Which scenarios bind to a document, and why the others do not."""

from sendoff.model.errors import SendoffError
from sendoff.model.sandbox import Offer
from sendoff.model.scenarios import Scenario
from sendoff.sandbox.sandbox import Sandbox
from sendoff.sandbox.scenarios.binding import Binding, UnboundError
from sendoff.sandbox.scenarios.built_in import BUILT_IN, description_of
from sendoff.sandbox.scenarios.files import ScenarioFile, ScenarioFiles
from sendoff.sandbox.scenarios.running import Original
from sendoff.sandbox.scenarios.verifying import expectation_of
from sendoff.workspace.workspace import Workspace


def offers_for(original: Original, workspace: Workspace, endpoint: str = "") -> list[Offer]:
    sandbox, files = original.copy(), ScenarioFiles(workspace).files()
    binding = Binding(sandbox, endpoint)
    built_in = (name for name in BUILT_IN if not any(file.is_called(name) for file in files))
    return [*(_built_in(name, binding) for name in built_in), *(_of_file(file, sandbox) for file in files)]


def _built_in(name: str, binding: Binding) -> Offer:
    offer = Offer(name=name, description=description_of(name), binds=False)
    try:
        return _bound(offer, BUILT_IN[name](binding))
    except UnboundError as error:
        return offer.replace(reason=str(error))


def _of_file(file: ScenarioFile, sandbox: Sandbox) -> Offer:
    offer = Offer(name=file.name, path=file.location, binds=False)
    try:
        scenario = file.scenario
        offer = offer.replace(description=scenario.description)
        sandbox.refuse_if_unfit(scenario)
        for step in scenario.steps:
            if step.request:
                sandbox.service.document.router.find(step.request)
            elif step.emit:
                sandbox.events.named(step.emit)
    except SendoffError as error:
        return offer.replace(reason=f"{error} {error.problem.hint}".strip())
    return _bound(offer, scenario)


def _bound(offer: Offer, scenario: Scenario) -> Offer:
    targets = [it.target for it in scenario.faults] or [it.request or it.emit for it in scenario.steps]
    expects = list(map(expectation_of, scenario.verify))
    return offer.replace(binds=True, bound_to=list(filter(None, dict.fromkeys(targets))), expects=expects)
