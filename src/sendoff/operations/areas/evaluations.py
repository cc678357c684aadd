"""Evaluations: listing, reading and saving their files."""

from typing import Annotated

from pydantic import Field

from sendoff.evaluations.listing import EvaluationSummary, described, summary_of
from sendoff.model.errors import RefusedError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.revisions import combine_or_refuse
from sendoff.model.validation import refusing_invalid
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Name, NewName, Paged, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.safety.redaction import MASK
from sendoff.workspace.evaluation_files import refuse_taken_name
from sendoff.workspace.files import decoded
from sendoff.workspace.transaction import transaction

__all__ = ["EvaluationSummary"]

EvaluationName = Annotated[Name, Field(description="The evaluation's name or path.")]

_SAMPLE = "Support answers"
_GREETINGS = """\
cases: [{language: French, expected: Bonjour}]
prompts: [{prompt: "Say hello in {{language}}, in one word."}]
evaluators: [{type: similarity, expected: "{{expected}}"}]
"""


class NamesEvaluation(Arguments):
    evaluation: EvaluationName


@operation(
    Effect.READS,
    usage=Usage(
        title="List evaluations",
        when="to see which prompts, models or AI endpoints are evaluated, and how each last did.",
        when_not="for a run's results; use eval_matrix.",
        keywords="evals llm prompt benchmarks saved rag golden set",
    ),
    example={},
)
async def list_evaluations(context: Context, arguments: Paged) -> Page[EvaluationSummary]:
    """Lists the saved evaluations, each with its number of cases, its models, its evaluators' types and its
    last run.
    """
    files = context.workspace.evaluations.files()
    return Page[EvaluationSummary](items=[await summary_of(context.session, file) for file in files])


class GetEvaluation(Sized, NamesEvaluation):
    pass


class EvaluationText(EvaluationSummary):
    content: str


@operation(
    Effect.READS,
    usage=Usage(
        title="Read an evaluation",
        when="to see its prompts and evaluators, or before changing it with save_evaluation.",
        when_not="for the rows of its dataset; use read_dataset.",
        keywords="eval yaml definition show open rubric criteria",
    ),
    example={"evaluation": _SAMPLE},
)
async def get_evaluation(context: Context, arguments: GetEvaluation) -> EvaluationText:
    """Gives an evaluation's file as text, also when it is broken."""
    file = context.workspace.evaluations.find(arguments.evaluation)
    summary = await summary_of(context.session, file)
    return EvaluationText(**dict(summary), content=_text_at(context, file.location))


def _text_at(context: Context, location: str) -> str:
    store = context.workspace.store
    return decoded(store.files.content_of(store.path(location)) or b"", location)


class SaveEvaluation(Confirmable):
    name: NewName = Field(description="An evaluation of this name is replaced, and keeps its runs.")
    content: AnyText = Field(
        description="YAML. Cases: cases, or dataset. What is evaluated: prompts [{name, system, prompt}], or "
        "request (a saved one) with answer (a JSONPath). Then models, evaluators (checks, as in "
        "sendoff_guide) and perhaps minPassRate. A case's columns are {{variables}}."
    )


def _would_replace(context: Context, arguments: SaveEvaluation) -> str | None:
    former = context.workspace.evaluations.called(arguments.name)
    return f'replace the evaluation "{former.name}"' if former else None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Save an evaluation",
        when="prompts, models or an AI endpoint should be scored on a set of cases.",
        when_not="to add one case to its dataset; use add_dataset_row.",
        keywords="create write new eval llm rag benchmark golden set edit",
    ),
    consent=_would_replace,
    example={"name": "Greetings", "content": _GREETINGS},
)
async def save_evaluation(context: Context, arguments: SaveEvaluation) -> EvaluationSummary:
    """Writes a file in evaluations/. A mistake in it is refused with its line, and nothing is written."""
    evaluations, store, mask = (
        context.workspace.evaluations,
        context.workspace.store,
        context.session.redactor,
    )
    if mask.values(arguments.content) != arguments.content:
        message = "The evaluation holds a secret's value, and it is a tracked file."
        raise RefusedError("secret_refused", message, "Take it out.")

    with transaction(store, "the evaluation") as change:
        former = evaluations.called(arguments.name)
        location = former.location if former else evaluations.free_location(arguments.name)
        if former and MASK in arguments.content and mask.text(old := _text_at(context, location)) != old:
            hint = f"Saving would put {MASK} in its place. Ask the user to make this change."
            raise RefusedError("masked_value", "The file has a value that you were shown masked.", hint)
        content = arguments.content.encode()
        document = store.files.parse(content, location, Evaluation).replace(name=arguments.name)
        change.write_bytes(store.path(location), store.files.render(document, location, content))
    return described(context.session, evaluations.find(location))


class AddEvaluation(Arguments):
    name: NewName


@operation(Effect.WRITES | PERSON_UNMASKED, example={"name": "Tone"})
async def add_evaluation(context: Context, arguments: AddEvaluation) -> EvaluationSummary:
    """Makes one that has only its name."""
    with context.workspace.store.lock():
        refuse_taken_name(context.workspace, arguments.name)
        return described(context.session, context.workspace.evaluations.save(Evaluation(name=arguments.name)))


@operation(Effect.READS | PERSON_UNMASKED, example={"evaluation": _SAMPLE})
async def open_evaluation(context: Context, arguments: NamesEvaluation) -> Evaluation:
    """Reads an evaluation exactly as its file has it."""
    return context.workspace.evaluations.find(arguments.evaluation).document


class EditEvaluation(Arguments):
    path: str
    base: Evaluation
    """As it was when the editing began."""

    draft: Evaluation


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"path": "evaluations/support-answers.yaml", "base": {}, "draft": {"retries": 5}},
)
async def edit_evaluation(context: Context, arguments: EditEvaluation) -> Evaluation:
    """Saves a draft, also where its file is gone. Others' changes are merged in, and a clash is refused."""
    workspace, draft = context.workspace, arguments.draft
    with workspace.store.lock():
        if workspace.store.path(arguments.path).exists():
            draft = combine_or_refuse(
                arguments.base, draft, workspace.evaluations.find(arguments.path).document
            )
        with refusing_invalid(Evaluation, whole="The evaluation"):
            Evaluation.model_validate(draft.as_written())
        if draft.name != arguments.base.name:
            refuse_taken_name(workspace, draft.name, arguments.path)
        return workspace.evaluations.save(draft, arguments.path).document
