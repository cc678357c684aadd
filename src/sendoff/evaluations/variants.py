"""What is evaluated: each prompt, or a saved request, with each model, and with the evaluators as checks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sendoff.engine.checks import CHECK_TYPES
from sendoff.engine.checks.answers.scored import ScoredCheck
from sendoff.engine.checks.examiner import claim_of
from sendoff.engine.checks.selection import SelectionCheck
from sendoff.engine.session import Session
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.documents import Check
from sendoff.model.errors import UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.evaluations.scorecard import Variant
from sendoff.model.refs import Ref
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.workspace.naming import distinct

MODEL_VARIABLE = "model"

_OF_PASSAGES = ("context-precision", "context-recall")


@dataclass(frozen=True)
class Contender:
    variant: Variant
    step: Step
    answer_path: str
    """Empty where the answer is a prompt's text, or else the whole body."""

    evaluators: frozenset[str]
    """The names of those of its checks that count toward a score."""


def contenders_of(session: Session, evaluation: Evaluation, ref: Ref) -> list[Contender]:
    """Raises if a model that it needs is not set up."""
    contenders: list[Contender] = []
    for step in _steps(session, evaluation, ref):
        for model in evaluation.models or ("",):
            variant, step_with_model = _with_model(session, step, model)
            if any(other.variant.name == variant.name for other in contenders):
                hint = "Give each prompt a name of its own, and list each model once."
                raise UsageError("invalid_evaluation", f'Two variants are called "{variant.name}".', hint)
            contenders.append(_contender(evaluation, variant, step_with_model))
    return contenders


def _steps(session: Session, evaluation: Evaluation, ref: Ref) -> Iterator[Step]:
    if evaluation.request:
        collections = session.workspace.collections
        step = collections.step(collections.find_request("", evaluation.request))
        if step.problem:
            raise UsageError.of(step.problem)
        yield step
    elif not evaluation.prompts:
        raise UsageError("empty_run", "There is nothing to evaluate.", "Add a prompt, or name a request.")

    for number, prompt in enumerate(evaluation.prompts, start=1):
        name = prompt.name or (f"prompt {number}" if len(evaluation.prompts) > 1 else "")
        if not prompt.prompt.strip():
            raise UsageError("empty_run", f"Prompt {number} is empty.", "Write what the model is to answer.")
        yield Step(PromptCall(**dict(prompt.replace(name=name))), ref=ref)


def _with_model(session: Session, step: Step, model: str) -> tuple[Variant, Step]:
    """Any other request is given the model's name as a variable, and may do with it what it likes."""
    request = step.request
    if isinstance(request, PromptCall):
        written = session.home.settings.ai.choose(model or request.model).name
        model, request = written, request.replace(model=written)
    name = " · ".join(filter(None, (request.name, model)))
    return Variant(name=name, prompt=request.name, model=model), replace(step, request=request)


def _contender(evaluation: Evaluation, variant: Variant, step: Step) -> Contender:
    request, names = step.request, list[str]()
    is_prompt = isinstance(request, PromptCall)
    answer_path = evaluation.answer

    def named(check: Check, name: str) -> Check:
        """A name that is the same for every case, which a claim with its variables filled in is not."""
        names.append(distinct(check.name or name, names))
        return check.replace(name=names[-1])

    written = (check for check in evaluation.evaluators if check.enabled)
    evaluators = [named(_aimed(check, answer_path), _title_of(check)) for check in written]
    if not evaluators:
        raise UsageError("empty_run", "The evaluation has no evaluators.", "Add one, such as similarity.")
    scored = frozenset(names)
    own = [named(check, claim_of(check)) for check in request.assertions if check.enabled]
    guards = [] if is_prompt else [named(check, "") for check in _guards(own + evaluators, answer_path)]

    settings = request.settings.overlaid_with(HttpSettings(timeout=evaluation.timeout))
    request = request.replace(assertions=(*guards, *own, *evaluators), settings=settings)
    return Contender(variant, replace(step, request=request), answer_path, scored)


def _title_of(check: Check) -> str:
    return f"{check.type} {check.options.get('path', '')}".strip()


def _aimed(check: Check, answer_path: str) -> Check:
    """With no path of its own, an evaluator looks at the answer and not at what is around it."""
    if check.options.get("path") or not answer_path or check.type in _OF_PASSAGES:
        return check
    if check.type == "is-json":
        message = f"The evaluator is-json would look at the whole response, and not at {answer_path}."
        raise UsageError("invalid_evaluation", message, "Use the check type or json-schema.")
    if not issubclass(CHECK_TYPES.load(check.type), SelectionCheck | ScoredCheck):
        return check
    return Check.model_validate(check.as_written() | {"path": answer_path})


def _guards(checks: list[Check], answer_path: str) -> Iterator[Check]:
    """An error page or an empty answer would pass any check for what an answer must not say."""
    if all(check.type not in ("status", "no-error") for check in checks):
        yield Check(type="no-error", name="the response is no error")
    has_content = {"type": "regex", "path": answer_path, "expected": r"^(?!\s*(null)?\s*$)"}
    yield Check.model_validate(has_content | {"name": "the answer is not empty"})
