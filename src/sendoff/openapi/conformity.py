"""Compare one response with what the document says of its endpoint."""

from collections.abc import Iterator

from sendoff.engine.response import NOT_JSON, View, content_type_of
from sendoff.openapi.documents import Document
from sendoff.openapi.matching import response_for
from sendoff.openapi.media_types import bare, content_for, is_json
from sendoff.openapi.model import Endpoint, Response
from sendoff.openapi.schemas import flattened, is_file
from sendoff.openapi.validation import Deviation, Hidden

_WITHOUT_A_BODY = (204, 205, 304)


def deviations_of(
    response: View,
    endpoint: Endpoint,
    document: Document,
    hidden: Hidden = "nothing",
    *,
    is_whole: bool = True,
) -> list[Deviation]:
    """Of a body, only JSON is looked into, and only if it `is_whole`."""
    declared = response_for(endpoint, response.status)
    if declared is None:
        known = ", ".join(it.status for it in endpoint.responses) or "none"
        return [
            Deviation("undeclared_status", "status", f"is {response.status}, but the document has {known}")
        ]

    found = list(_of_headers(response, declared))
    if declared.contents and endpoint.method != "HEAD" and response.status not in _WITHOUT_A_BODY:
        found += _of_body(response, declared, document, hidden, is_whole)
    return found


def _of_headers(response: View, declared: Response) -> Iterator[Deviation]:
    for header in declared.headers:
        if header.required and header.name.lower() != "content-type" and not response.header(header.name):
            yield Deviation("missing_header", f"header {header.name}", "is missing")


def _of_body(
    response: View, declared: Response, document: Document, hidden: Hidden, is_whole: bool
) -> list[Deviation]:
    media_type = bare(content_type_of(response.headers))
    if is_whole and not media_type and not response.text:
        # FastAPI declares JSON with an empty schema wherever nothing else is said.
        is_promised = any(content.schema for content in declared.contents)
        return [Deviation("missing_body", "body", "is empty")] if is_promised else []

    content = content_for(media_type, declared.contents)
    if content is None:
        known = ", ".join(it.media_type for it in declared.contents)
        message = f"is {media_type or 'missing'}, but the document has {known}"
        return [Deviation("undeclared_media_type", "Content-Type", message)]

    if not (content.schema and is_json(media_type)):
        return []
    if is_file(flattened(content.schema, document.definition.references)):
        return []
    if not is_whole:
        return [Deviation("hidden", "body", "was not kept whole")]
    if response.json is NOT_JSON:
        return [Deviation("invalid_json", "body", "is not JSON")]
    return document.validators.possible_deviations(response.json, content.schema, "response", hidden)
