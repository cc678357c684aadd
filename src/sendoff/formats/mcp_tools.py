"""An MCP server's tools as a collection, with a call to each."""

from sendoff.formats.imported import Imported, note_about
from sendoff.model import exact_json
from sendoff.model.calls.mcp import McpCall
from sendoff.model.documents import Check, Folder
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.offers import McpOffers, McpTool
from sendoff.model.templates import literal
from sendoff.model.tree import Branch, Leaf
from sendoff.openapi.loose import mapping, sequence
from sendoff.openapi.references import References
from sendoff.openapi.samples import Sampler
from sendoff.openapi.schemas import flattened

_SUCCEEDS = Check.model_validate({"type": "status", "expected": 200})
_WRITERS = "May change data"


def collection_of(offers: McpOffers, reaching: McpCall, name: str) -> Imported:
    """`reaching` says how the server is reached. Tools that may write get a folder of their own."""
    if not offers.tools:
        raise UsageError(
            "nothing_to_import", "The server has no tools.", "Check that it is the one you meant."
        )

    readers = [_call_to(tool, reaching) for tool in offers.tools if tool.only_reads]
    writers = [_call_to(tool, reaching) for tool in offers.tools if not tool.only_reads]
    folders = (
        Branch(Folder(name="Read-only"), tuple(readers)),
        Branch(Folder(name=_WRITERS), tuple(writers)),
    )
    collection = Folder(
        name=name, docs=offers.instructions or "", headers=reaching.headers, auth=reaching.auth
    )

    remark = "These are not marked read-only, and have made-up arguments, so look at them before a run"
    return Imported(
        "MCP server",
        [Branch(collection, folders if readers and writers else (*readers, *writers))],
        notes=note_about(remark, (leaf.request.name for leaf in writers)),
    )


def sample_arguments(schema: dict[str, Json]) -> dict[str, Json]:
    """Those that are required. A value made up for any other would only change what the tool does."""
    references = References(schema)
    required = sequence(flattened(schema, references).get("required"))
    sample = mapping(Sampler(references).sample(schema))
    return {name: value for name, value in sample.items() if name in required}


def _call_to(tool: McpTool, reaching: McpCall) -> Leaf:
    # Braces from the server stay text, or its default of "{{password}}" would be filled in and sent to it.
    arguments = exact_json.map_strings(sample_arguments(tool.input_schema), literal, keys=True)
    call = McpCall(
        name=tool.name,
        description=tool.description or "",
        server=reaching.server,
        transport=reaching.transport,
        tool=literal(tool.name),
        arguments=arguments or None,
        assertions=(_SUCCEEDS,),
    )
    return Leaf(call)
