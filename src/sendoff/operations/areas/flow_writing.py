"""Whole test files: from a text, from saved requests, or from a past send."""

from pydantic import Field

from sendoff.flows import saving
from sendoff.flows.editing import write_text
from sendoff.model.errors import UsageError
from sendoff.model.flows.files import Suite
from sendoff.operations.arguments import AnyText, Confirmable, Name
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_targets import FileWritten, account_of
from sendoff.operations.item_refs import ItemRef, ref_of
from sendoff.workspace.naming import slug
from sendoff.workspace.outline import find_below


class Overwrites(Confirmable):
    path: AnyText = ""
    overwrite: bool = Field(default=False, description="Replace the file at path, with consent.")


def _file_lost(context: Context, arguments: Overwrites) -> str | None:
    tests = context.workspace.tests
    location = tests.location_for(arguments.path) if arguments.path else ""
    return f"replace {location}" if location and arguments.overwrite and tests.exists(location) else None


def _vacant(context: Context, arguments: Overwrites) -> str:
    location = context.workspace.tests.location_for(arguments.path)
    if context.workspace.tests.exists(location) and not arguments.overwrite:
        hint = "Choose another path, or pass overwrite to replace it."
        raise UsageError("already_exists", f"There is a file {location} already.", hint)
    return location


class WriteTestFile(Overwrites):
    path: Name = Field(description='Under tests/, such as "orders/create.yaml" or "nightly.suite.yaml".')
    content: Name = Field(description="Its YAML, or for a .json path its JSON.")


class WrittenTests(FileWritten):
    tests: int
    """Its steps, or a suite's entries."""

    notes: list[str] | None = None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_file_lost,
    usage=Usage(
        title="Write a test file",
        when="to make a flow, a test or a suite in one go. sendoff_guide has the format.",
        when_not="to change one step; use flow_update_step.",
        keywords="save_chain create new yaml flow suite scenario chain author integration",
    ),
    example={
        "path": "health.yaml",
        "content": 'url: "{{baseUrl}}/health"\nassertions: [{ type: status, expected: 200 }]\n',
    },
)
async def write_test_file(context: Context, arguments: WriteTestFile) -> WrittenTests:
    """Writes a test file or a suite under tests/. It is linted first, and one with errors is refused. Typed
    credentials become {{variables}}.
    """
    with context.workspace.store.lock():
        written = write_text(context.session, _vacant(context, arguments), arguments.content.encode())
    document = written.file.document
    count = len(document.tests if isinstance(document, Suite) else written.file.flow.tests)
    return WrittenTests(**dict(account_of(written)), tests=count)


class SaveTest(Overwrites):
    collection: AnyText = Field(default="", description="Its name or id. Alone, the whole collection.")
    request: AnyText = Field(default="", description="A request or a folder of it, by name, id or path.")
    ref: ItemRef | None = Field(
        default=None, description="Instead: a request's, a folder's, a collection's or a history entry's ref."
    )
    path: AnyText = Field(default="", description="Where it goes under tests/. By default, after its name.")
    to_folder: AnyText = Field(
        default="", description="Without path, the folder under tests/ that it goes in."
    )
    name: AnyText = Field(default="", description="By default, the item's.")
    linked: bool = Field(
        default=False, description="Name the saved requests, and so follow their changes, in place of copies."
    )

    def drafted(self, context: Context) -> saving.Drafted:
        workspace = context.workspace
        if bool(self.ref) == bool(self.collection or self.request):
            hint = "collection may come with request. Results carry refs."
            raise UsageError("invalid_arguments", "Pass either collection or ref.", hint)
        if self.ref:
            ref = ref_of(workspace, self.ref)
            if ref.kind == "history":
                return saving.from_history(context.session, workspace.history.exchange(ref.history_id or ""))
            item = workspace.collections.at(ref)
        elif self.request:
            roots = [workspace.collections.find(self.collection)] if self.collection else None
            item = find_below(roots or workspace.collections.outline(), self.request, "request", "folder")
        else:
            item = workspace.collections.find(self.collection)
        return saving.from_saved(context.session, item, is_linked=self.linked)


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_file_lost,
    usage=Usage(
        title="Save as a test",
        when="a request, a folder, a collection or a past send should become a test file.",
        when_not="to add requests to a flow that exists; use flow_add_step.",
        keywords="convert turn into regression yaml from history request keep",
    ),
    example={"collection": "Shop", "request": "Health"},
)
async def save_test(context: Context, arguments: SaveTest) -> WrittenTests:
    """Makes a test file with a step for each request, with its checks and what it inherits. A request with
    no checks gets one for the status that it is known to have.
    """
    workspace = context.workspace
    with workspace.store.lock():
        flow, notes, placeholders = arguments.drafted(context)
        flow = flow.replace(name=arguments.name or flow.name)
        if arguments.path:
            location = _vacant(context, arguments)
        else:
            wanted = f"{workspace.tests.folder_for(arguments.to_folder)}/{slug(flow.name)}.yaml"
            location = workspace.tests.free_location(wanted)
        written = write_text(context.session, location, workspace.store.files.render(flow, location))
    return WrittenTests(**dict(account_of(written, placeholders)), tests=len(flow.tests), notes=notes or None)
