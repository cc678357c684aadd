"""Trust in scripts. Only a person can give it."""

from collections.abc import Iterator

from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.errors import NotFoundError
from sendoff.model.mcp.reviews import ServerForReview
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR, Step
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.safety import trust


class ListScripts(Arguments):
    collection: str = ""
    """Or a test file or a folder of them. By default, all there is."""

    ref: Ref | None = None
    """Only those that run for this request or test file, or inside this folder or collection."""

    looks_inside: bool = True
    """Without it, a folder or collection has only its own scripts and those above it."""


class Script(Model):
    fingerprint: str
    source: str
    places: list[str]
    is_trusted: bool


class Scripts(Model):
    scripts: list[Script]
    servers: list[ServerForReview] = []
    """The MCP servers that go by trust too, when all there is was asked for."""


@operation(Effect.READS | PERSON_UNMASKED, example={"collection": "Shop"})
async def list_scripts(context: Context, arguments: ListScripts) -> Scripts:
    """Gives each distinct script exactly as it is, with where it stands and whether it is trusted."""
    places: dict[str, dict[str, None]] = {}
    sources: dict[str, str] = {}
    for place, source in _scripts(context, arguments):
        fingerprint = trust.fingerprint(source)
        sources[fingerprint] = source
        places.setdefault(fingerprint, {})[place] = None

    trusted = context.session.grants.read().scripts
    return Scripts(
        scripts=[
            Script(fingerprint=key, source=source, places=list(places[key]), is_trusted=key in trusted)
            for key, source in sources.items()
        ],
        servers=[] if arguments.ref or arguments.collection else await _servers(context),
    )


async def _servers(context: Context) -> list[ServerForReview]:
    from sendoff.operations.areas.mcp_servers import ReviewMcpServers, review_mcp_servers

    return (await review_mcp_servers.function(context, ReviewMcpServers())).servers


def _scripts(context: Context, arguments: ListScripts) -> Iterator[tuple[str, str]]:
    """Each with its place."""
    is_everything = arguments.ref is None and not arguments.collection
    tests = _tests_named(context, arguments)
    if tests is None:
        yield from (script for step in _steps(context, arguments) for script in _scripts_around(step))
    if tests is not None or is_everything:
        from sendoff.flows.scripts import scripts_run_by  # the app starts without test files

        own, saved = scripts_run_by(context.workspace, tests)
        yield from own
        yield from (script for step in saved for script in _scripts_around(step))


def _tests_named(context: Context, arguments: ListScripts) -> str | None:
    """A name is a collection's before it is a test file's."""
    if arguments.ref or not arguments.collection:
        return (arguments.ref.path or "") if arguments.ref and arguments.ref.kind == "test" else None
    try:
        context.workspace.collections.find(arguments.collection)
    except NotFoundError:
        return context.workspace.tests.meant_by(arguments.collection)
    return None


def _scripts_around(step: Step) -> Iterator[tuple[str, str]]:
    for depth, owner in enumerate(step.lineage, start=1):
        path = PATH_SEPARATOR.join(item.name for item in step.lineage[:depth])
        yield from ((f"{path} ({kind})", source) for kind, source in _scripts_of(owner).items())


def _steps(context: Context, arguments: ListScripts) -> list[Step]:
    collections = context.workspace.collections
    if arguments.ref is None and not arguments.collection:
        return collections.steps()
    if arguments.ref and arguments.ref.kind == "request":
        return [collections.step(collections.recall(arguments.ref))]

    node = collections.at(arguments.ref) if arguments.ref else collections.find(arguments.collection)
    folders = collections.folders_around(node)
    inside = collections.branch(node).steps(folders[:-1]) if arguments.looks_inside else ()
    return [Step(Request(url=""), folders), *inside]


def _scripts_of(owner: Folder | Request) -> dict[str, str]:
    scripts = {"pre-request": owner.pre_request_script, "test": owner.test_script}
    return {kind: source for kind, source in scripts.items() if source.strip()}


def trust_typed(context: Context, draft: Folder | Request, base: Folder | Request | None) -> None:
    """Trust the scripts that a person typed in the editor: those that differ from what it opened."""
    opened = _scripts_of(base).values() if base else ()
    typed = (source for source in _scripts_of(draft).values() if source not in opened)
    trust.trust(context.session.grants, map(trust.fingerprint, typed))


class TrustScripts(Arguments):
    fingerprints: list[str]
    """Of the very text that the person read, so that a script which changed meanwhile gains nothing."""

    revoke: bool = False


class TrustChanged(Model):
    scripts: int
    servers: int | None = None


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"fingerprints": []})
async def trust_scripts(context: Context, arguments: TrustScripts) -> TrustChanged:
    """Lets scripts read secrets, or stops that."""
    change = trust.distrust if arguments.revoke else trust.trust
    change(context.session.grants, arguments.fingerprints)
    return TrustChanged(scripts=len(arguments.fingerprints))
