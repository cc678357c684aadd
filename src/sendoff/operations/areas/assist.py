"""Assist's tasks: drafts, explanations and fixes, with a model or without one."""

from typing import Annotated

from pydantic import Field

from sendoff.ai.assisting import assist
from sendoff.ai.subjects import ref_for
from sendoff.ai.tasks import TASKS
from sendoff.ai.tasks.task import Wish
from sendoff.model.assist import Assistance, TaskId, TaskInfo
from sendoff.model.base import Model
from sendoff.model.llm.setup import Privacy
from sendoff.model.refs import Ref
from sendoff.operations.arguments import AnyText, Arguments, CollectionName, EnvironmentName, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.item_refs import ItemRef

_NewPath = Annotated[
    AnyText, Field(description="Where under tests/ a new flow goes. By default after its name.")
]
_NoAi = Annotated[bool, Field(description="Ask no model, and give only what rules can tell.")]
_Row = Annotated[int, Field(ge=1, description="For a flaky test with data, the row's number.")]


class Tasks(Model):
    tasks: list[TaskInfo]
    model: str | None
    """None until a person has set one up."""

    small_model: str | None
    """For the tasks of the small tier, if that is another."""

    privacy: Privacy
    local_only: bool


@operation(
    Effect.READS,
    usage=Usage(
        title="List the AI tasks",
        when="to see what ai_run_task can do, and whether the user has set up a model.",
        when_not="for what models have cost; use ai_usage.",
        keywords="assist assistant capabilities verifiers privacy level configured",
    ),
    example={},
)
async def ai_list_tasks(context: Context, arguments: Arguments) -> Tasks:
    """Lists Assist's tasks, each with what it is run on, what its prompt holds, and the verifiers of its
    proposals. It also gives the user's model and privacy level.
    """
    settings = context.session.home.settings.ai
    return Tasks(
        tasks=[task.info for task in TASKS.values()],
        model=settings.model if settings.is_set_up else None,
        small_model=(settings.small_model or None) if settings.is_set_up else None,
        privacy=settings.privacy,
        local_only=settings.local_only,
    )


class Asking(Sized):
    hint: AnyText = Field(default="", description="Anything that the model should know or prefer.")
    privacy: Privacy | None = Field(
        default=None,
        description="full has masked values, metadata only shapes, and names only names. By default the "
        "user's level, beyond which an agent cannot go.",
    )
    dry_run: bool = Field(default=False, description="Only show what would be sent.")

    @property
    def is_detailed(self) -> bool:
        """The point of a dry run is to see all of it."""
        return self.dry_run or super().is_detailed


class RunTask(Asking):
    task: TaskId = Field(description="Which one. ai_list_tasks says what each is run on.")
    item: ItemRef | None = Field(
        default=None,
        description='A ref, or text such as "request:Shop:Health", "history:last", "run:last" or '
        '"test:orders.yaml:create".',
    )
    question: AnyText = Field(default="", description="What to write, or what to answer about a response.")
    context: AnyText = Field(default="", description="Text to go by, beside the item or in its place.")
    path: _NewPath = ""
    row: _Row = 1
    environment: EnvironmentName = None
    no_ai: _NoAi = False


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run an AI task",
        when="the user wants their own model to write a request, suggest checks or explain a response.",
        when_not="if you can do that yourself; use save_request or set_request_checks.",
        keywords="assist llm describe natural language suggest assertions explain what does this mean prompt",
    ),
    example={"task": "explain_response", "item": {"kind": "request", "requestId": "Health"}, "dry_run": True},
)
async def ai_run_task(context: Context, arguments: RunTask) -> Assistance:
    """Runs a task with the user's model, and returns its answer or a verified proposal. It changes no file.
    A poor answer comes back as "rejected", with the reason.
    """
    wish = Wish(
        item=None if arguments.item is None else ref_for(context.workspace, arguments.item),
        is_dry_run=arguments.dry_run,
        uses_model=not arguments.no_ai,
        **arguments.model_dump(
            include={"question", "context", "hint", "path", "row", "environment", "privacy"}
        ),
    )
    return await assist(context.session, context.caller, arguments.task, wish)


async def _run(context: Context, task: TaskId, item: Ref | str, arguments: Asking) -> Assistance:
    shared = {name: value for name, value in arguments if name in RunTask.model_fields and name != "item"}
    return await ai_run_task.function(context, RunTask(**shared, task=task, item=item))


class FlowGenerate(Asking):
    collection: CollectionName
    folder: AnyText = Field(default="", description="Only this folder, by name, path or id.")
    path: _NewPath = ""
    environment: EnvironmentName = None
    no_ai: _NoAi = False


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Propose a flow",
        when="the user wants a flow proposed from saved requests, to review before it is written.",
        when_not="to write round trips at once; use generate_flows.",
        keywords="assist ai model draft crud end to end chain proposal folder",
    ),
    example={"collection": "Shop", "no_ai": True},
)
async def flow_generate(context: Context, arguments: FlowGenerate) -> Assistance:
    """Proposes a flow of a collection's saved requests: by the user's model, or else drafted by rule. It is
    linted and run on a mock, never on the real API. Apply it with ai_apply_proposal once the user agrees.
    """
    collection = context.workspace.collections.find(arguments.collection)
    place = collection.find(arguments.folder, "folder") if arguments.folder else collection
    return await _run(context, "generate_flow", place.ref, arguments)


class TriageRun(Asking):
    run: AnyText = Field(default="last", description='Its id, or "last" for the newest with a failure.')
    no_ai: _NoAi = False


@operation(
    Effect.SENDS | Effect.HOLDS_BACK,
    usage=Usage(
        title="Triage a failed run",
        when="a run has many failures, and you want their few root causes.",
        when_not="for a test that only sometimes fails; use ai_analyze_flaky.",
        keywords="assist ai group cluster explain why failing broke root cause diagnose fix bug report",
    ),
    example={"run": "last", "no_ai": True},
)
async def ai_triage_run(context: Context, arguments: TriageRun) -> Assistance:
    """Groups a run's failures by cause, across endpoints, each with a likely cause and what changed since it
    passed. It proposes the fix for a renamed field. A model adds findings and other fixes, all replayed on
    stored responses.
    """
    return await _run(context, "triage_run", Ref(kind="run", run_id=arguments.run), arguments)


class AnalyzeFlaky(Asking):
    item: ItemRef = Field(description='A ref from flaky_tests, "test-case:TEST_ID", or "test:PATH:STEP".')
    row: _Row = 1
    no_ai: _NoAi = False


@operation(
    Effect.SENDS | Effect.HOLDS_BACK,
    usage=Usage(
        title="Analyse a flaky test",
        when="to learn why one test passes and fails by turns.",
        when_not="to find which tests are flaky; use flaky_tests.",
        keywords="assist ai analyze why intermittent race timing ordering pattern signature stabilise",
    ),
    example={"item": {"kind": "test", "path": "order-round-trip.yaml"}, "no_ai": True},
)
async def ai_analyze_flaky(context: Context, arguments: AnalyzeFlaky) -> Assistance:
    """Gives a test's signals across runs, how its failing responses differ from its passing ones, and the
    likely pattern. With a model it adds a fix that hides no failure, to try with ai_attempt_fix.
    """
    return await _run(context, "analyze_flaky", arguments.item, arguments)
