"""From an evaluation's file to a plan. What would fail every case is found here, before it costs anything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from sendoff.engine.checks import CHECK_TYPES
from sendoff.engine.checks.examiner import options_of
from sendoff.engine.checks.judges import judge_of, model_named, needs_judge
from sendoff.engine.datasets import Dataset
from sendoff.engine.options import Row
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Renderer
from sendoff.evaluations.cases import Case, cases_in, open_cases
from sendoff.evaluations.variants import MODEL_VARIABLE, Contender, contenders_of
from sendoff.model import jsonpath
from sendoff.model.caller import Caller
from sendoff.model.documents import Check, Environment
from sendoff.model.errors import BrokenFileError, LimitError, UsageError
from sendoff.model.evaluations.document import Evaluation, NamedPrompt
from sendoff.model.exact_json import Location
from sendoff.model.refs import Ref
from sendoff.model.templates import has_placeholder
from sendoff.safety.guards import refuse_locked_production
from sendoff.workspace.named_files import EvaluationFile


@dataclass(frozen=True)
class Choices:
    """Those of one run, which go before the file's."""

    environment: str | None = None
    models: Sequence[str] = ()
    tags: Sequence[str] = ()
    limit: int | None = None
    concurrency: int | None = None


@dataclass(frozen=True)
class EvaluationPlan:
    name: str
    ref: Ref
    evaluation: Evaluation
    environment: Environment | None
    contenders: list[Contender]
    cases: list[Case]
    warnings: list[str]


async def plan_for(
    session: Session, caller: Caller, file: EvaluationFile, choices: Choices
) -> EvaluationPlan:
    written, ref = file.document, Ref(kind="evaluation", path=file.location)
    evaluation = written.replace(
        models=tuple(choices.models) or written.models,
        concurrency=choices.concurrency or written.concurrency,
    )
    named = evaluation.environment if choices.environment is None else choices.environment
    environment = session.workspace.environment(named)
    refuse_locked_production(caller, environment)

    dataset = await open_cases(session, evaluation, caller.network)
    cases = _chosen_cases(session, dataset, evaluation, choices)
    _rehearse(session, file, Surroundings(session, environment), cases)
    contenders = contenders_of(session, evaluation, ref)
    _refuse_a_clash_over_model(contenders, cases)
    if len(cases) * len(contenders) > (most := session.limits.evaluation_results):
        raise LimitError("The number of cases times variants", "evaluationResults", most)
    for check in filter(needs_judge, contenders[0].step.request.assertions):
        if not has_placeholder(judge_of(check)):
            session.home.settings.ai.choose(model_named(judge_of(check)))
    return EvaluationPlan(file.name, ref, evaluation, environment, contenders, cases, dataset.warnings)


def row_for(case: Case, model: str) -> Row:
    return {MODEL_VARIABLE: model, **case.row} if model else case.row


def _chosen_cases(session: Session, dataset: Dataset, evaluation: Evaluation, choices: Choices) -> list[Case]:
    tags = set(map(str.casefold, choices.tags))
    every = cases_in(dataset, evaluation.key, session.redactor)
    wanted = (case for case in every if not tags or tags & set(map(str.casefold, case.tags)))
    if cases := list(islice(wanted, choices.limit or session.limits.evaluation_results + 1)):
        return cases
    hint = "No case has one of those tags." if tags else "Every one of its cases is empty."
    raise UsageError("empty_run", "There is nothing to run.", hint)


def _refuse_a_clash_over_model(contenders: list[Contender], cases: list[Case]) -> None:
    """A request learns its model from the variable, so each variant would be sent the case's."""
    first = contenders[0]
    is_told = first.variant.model and first.step.request.protocol != "llm"
    if is_told and any(MODEL_VARIABLE in case.row for case in cases):
        message = f'The cases have a column "{MODEL_VARIABLE}", which would take the place of the models.'
        raise UsageError("invalid_evaluation", message, "Rename the column, or list no models.")


def _rehearse(session: Session, file: EvaluationFile, surroundings: Surroundings, cases: list[Case]) -> None:
    """Each prompt and evaluator has to work for some case. The others' faults are theirs alone."""
    evaluation = file.document
    attempts: dict[Location, Callable[[Renderer], object]] = {
        ("answer",): lambda _: jsonpath.validate(evaluation.answer or "$"),
        **{("prompts", n): partial(_fill_in, it) for n, it in enumerate(evaluation.prompts)},
        **{
            ("evaluators", n): partial(_build, it, evaluation.answer)
            for n, it in enumerate(evaluation.evaluators)
            if it.enabled
        },
    }

    def fault_in(attempt: Callable[[Renderer], object], case: Case) -> UsageError | None:
        # A request's scripts and extracts may yet give a variable its value.
        renderer = surroundings.renderer(row=row_for(case, "?"), lenient=bool(evaluation.request))
        try:
            attempt(renderer)
        except UsageError as error:
            return None if renderer.unresolved else error
        return None

    for place, attempt in attempts.items():
        if (fault := fault_in(attempt, cases[0])) and all(fault_in(attempt, case) for case in cases):
            line = session.workspace.evaluations.line_of(file, place)
            raise BrokenFileError(file.location, line, fault.problem.message, fault.problem.hint)


def _fill_in(prompt: NamedPrompt, renderer: Renderer) -> None:
    renderer.masked_text(prompt.system + prompt.prompt)


def _build(check: Check, answer_path: str, renderer: Renderer) -> None:
    options = options_of(check, renderer.masked_text)
    if answer_path and check.type in ("exists", "not-exists"):
        options.setdefault("path", answer_path)
    CHECK_TYPES.build(check.type, options).verify()
