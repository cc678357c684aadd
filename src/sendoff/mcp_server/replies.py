"""Results and errors as MCP carries them. Clients show the text or the structure, so each has all facts."""

import json
from contextlib import suppress
from dataclasses import asdict

from mcp_types import CallToolResult, ContentBlock, TextContent

from sendoff.model.errors import ConsentRequiredError, SendoffError
from sendoff.model.exact_json import Json, map_strings
from sendoff.operations.dispatcher import ToolResult


def success(result: ToolResult) -> CallToolResult:
    """A page's text is the bare list. A second block follows when there is more to say than its length."""
    data = well_formed(result.data)
    if not result.is_page:
        return CallToolResult(content=[_text(data)], structured_content=data, is_error=result.is_error)

    content = [_text(data["items"])]
    rest = {key: value for key, value in data.items() if key != "items"}
    if "nextCursor" in rest:
        rest["more"] = "There is more. Pass nextCursor as cursor."
    if rest != {"total": len(data["items"])}:
        content.append(_text(rest))
    return CallToolResult(content=content, structured_content=data)


def failure(error: SendoffError, *, has_output_schema: bool) -> CallToolResult:
    """Clients hold structured content to the output schema even on an error, and would hide the message."""
    data = well_formed(asdict(error.problem))
    if isinstance(error, ConsentRequiredError):
        data |= {"confirmationRequired": True, "wouldDo": error.would_do}
        if error.preview is not None:
            data["preview"] = well_formed(error.preview)
    return CallToolResult(
        content=[_text(data)], structured_content=None if has_output_schema else data, is_error=True
    )


def well_formed(data: dict[str, Json]) -> dict[str, Json]:
    """JSON can spell half a surrogate pair. The SDK cannot write one, and would never answer again."""
    with suppress(UnicodeEncodeError):
        json.dumps(data, ensure_ascii=False).encode()
        return data
    return dict(map_strings(data, lambda text: text.encode(errors="backslashreplace").decode(), keys=True))


def _text(data: Json) -> ContentBlock:
    return TextContent(text=json.dumps(data, ensure_ascii=False, separators=(",", ":")))
