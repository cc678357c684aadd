"""A suite, as its form in the app reads and saves it."""

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.flows.files import Suite
from sendoff.model.revisions import combine_or_refuse
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.workspace.flow_reading import FlowFile, is_suite

_SAMPLE = "tests/nightly.suite.yaml"


class OpenSuite(Arguments):
    path: str


@operation(Effect.READS | PERSON_UNMASKED, example={"path": _SAMPLE})
async def open_suite(context: Context, arguments: OpenSuite) -> Suite:
    """Reads a suite exactly as its file has it."""
    return _suite_in(context.workspace.tests.find(arguments.path))


class ExpandSuite(OpenSuite):
    names: list[str]


class Expansions(Model):
    files: dict[str, list[str]]
    """For each name, the files that it stands for."""

    choices: list[str]
    """Every folder and flow, as this suite can name it."""


@operation(Effect.READS | PERSON_UNMASKED, example={"path": _SAMPLE, "names": ["."]})
async def expand_suite(context: Context, arguments: ExpandSuite) -> Expansions:
    """Gives the files that each entry of a suite stands for, and what else it could list."""
    tests, files = context.workspace.tests, dict[str, list[str]]()
    for name in arguments.names:
        found = tests.expand(name, arguments.path) if tests.meant_by(name, arguments.path) else []
        files[name] = list(map(tests.short, found))
    places = (*tests.folders(), *(it for it in tests.locations() if not is_suite(it)))
    choices = (
        tests.short(it) if tests.meant_by(tests.short(it), arguments.path) == it else it for it in places
    )
    return Expansions(files=files, choices=sorted(choices, key=str.casefold))


class SaveSuite(OpenSuite):
    base: Suite
    """As it was when the editing began."""

    draft: Suite


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"path": _SAMPLE, "base": {"tests": "."}, "draft": {"tests": "."}},
)
async def save_suite(context: Context, arguments: SaveSuite) -> Suite:
    """Saves a draft, also where its file is gone. Others' changes are merged in, and a clash is refused."""
    tests, base, draft = context.workspace.tests, arguments.base, arguments.draft
    location, store = tests.location_for(arguments.path), context.workspace.store
    with store.lock():
        if is_suite(location) and not tests.exists(location):
            return _suite_in(tests.write(location, store.files.render(draft, location)))
        return _suite_in(tests.edit(location, Suite, lambda stored: combine_or_refuse(base, draft, stored)))


def _suite_in(file: FlowFile) -> Suite:
    if not isinstance(file.document, Suite):
        file.refuse_if_broken()
        raise UsageError("wrong_kind", f"{file.location} is no suite.", "A suite's name ends in .suite.yaml.")
    return file.document
