"""An evaluation as the command of a CI job, on a machine where no model is set up yet."""

from sendoff.engine.checks.judges import judge_of, model_named, needs_judge
from sendoff.engine.session import Session
from sendoff.evaluations.variants import contenders_of
from sendoff.formats.ci.commands import Command, where
from sendoff.formats.ci.job import option, quoted
from sendoff.formats.ci.needs import NeededSecret, Needs
from sendoff.llm.keys import variable_for
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.llm.setup import PRESETS, Chosen
from sendoff.model.refs import Ref
from sendoff.model.templates import has_placeholder
from sendoff.workspace.named_files import EvaluationFile


def evaluating(session: Session, file: EvaluationFile, environment_name: str | None) -> Command:
    evaluation, settings = file.document, session.home.settings.ai
    named = evaluation.environment if environment_name is None else environment_name
    environment = session.workspace.environment(named)
    steps = [it.step for it in contenders_of(session, evaluation, Ref(kind="evaluation", path=file.location))]
    needs = Needs(session, environment, sender="")
    needs.of_data(evaluation.dataset)
    needs.of_requests(steps)

    judges = (model_named(judge_of(it)) for it in steps[0].request.assertions if needs_judge(it))
    names = [*(it.request.model for it in steps if isinstance(it.request, PromptCall)), *judges]
    providers: dict[str, Chosen] = {}
    for name in ["", *names] if names else ():  # the first to be added becomes the default
        if not has_placeholder(name):
            chosen = settings.choose(name)
            providers.setdefault(chosen.provider_name, chosen)
    for name in providers:
        if name not in PRESETS or PRESETS[name].key_variable:
            needs.secrets[variable_for(name)] = NeededSecret(
                name=variable_for(name), variable=f"{name}'s key"
            )

    return Command(
        file.name,
        ["sendoff", "eval", "run", quoted(file.location), *where(session, environment)],
        environment,
        needs,
        parts=1,
        model_set_up=[_adding(chosen) for chosen in providers.values()],
        junit_flags="--junit=",
    )


def _adding(chosen: Chosen) -> list[str]:
    address = option("url", chosen.provider.url), option("api", chosen.provider.api)
    return ["sendoff", "model", "add", *address, "--", chosen.provider_name, quoted(chosen.model)]
