"""The shop as an MCP server: streamable HTTP with the handshake, and no sessions."""

import json
from http import HTTPStatus

from sendoff.demo.shop import MOST_OF_ONE_KIND, PRICES_IN_CENTS, Reply
from sendoff.model.exact_json import Json

PATH = "/mcp"

_PRICE_LIST = "shop://prices"
_INVALID_PARAMS, _METHOD_NOT_FOUND = -32602, -32601
_QUOTE = {
    "name": "quote",
    "title": "Quote a price",
    "description": "Says what some of one product would cost.",
    "inputSchema": {
        "type": "object",
        "properties": {
            "sku": {"type": "string", "enum": list(PRICES_IN_CENTS), "description": "The product."},
            "quantity": {"type": "integer", "minimum": 1, "maximum": MOST_OF_ONE_KIND, "default": 1},
        },
        "required": ["sku"],
    },
    "outputSchema": {
        "type": "object",
        "properties": {"totalCents": {"type": "integer"}},
        "required": ["totalCents"],
    },
    "annotations": {"readOnlyHint": True},
}
_RESULTS: dict[str, Json] = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}, "resources": {}},
        "serverInfo": {"name": "Demo shop", "version": "1.0"},
    },
    "ping": {},
    "tools/list": {"tools": [_QUOTE]},
    "resources/list": {"resources": [{"uri": _PRICE_LIST, "name": "Prices", "mimeType": "application/json"}]},
}


def answer(message: dict[str, Json]) -> Reply:
    if "id" not in message:
        return Reply(HTTPStatus.ACCEPTED)
    return Reply(HTTPStatus.OK, {"jsonrpc": "2.0", "id": message["id"], **_outcome(message)})


def _outcome(message: dict[str, Json]) -> dict[str, Json]:
    match message:
        case {"method": "tools/call", "params": {"name": "quote", "arguments": dict() as arguments}}:
            return {"result": _quote(arguments.get("sku"), arguments.get("quantity", 1))}
        case {"method": "resources/read", "params": {"uri": uri}} if uri == _PRICE_LIST:
            prices = {"uri": uri, "mimeType": "application/json", "text": json.dumps(PRICES_IN_CENTS)}
            return {"result": {"contents": [prices]}}
        case {"method": "tools/call" | "resources/read"}:
            return {"error": {"code": _INVALID_PARAMS, "message": "The shop has no such thing."}}
        case {"method": str() as method} if method in _RESULTS:
            return {"result": _RESULTS[method]}
        case _:
            return {"error": {"code": _METHOD_NOT_FOUND, "message": "The shop has no such method."}}


def _quote(sku: Json, quantity: Json) -> dict[str, Json]:
    is_product = isinstance(sku, str) and sku in PRICES_IN_CENTS
    if not is_product or type(quantity) is not int or not 1 <= quantity <= MOST_OF_ONE_KIND:
        said = f"sku is one of {', '.join(PRICES_IN_CENTS)}, and quantity is from 1 to {MOST_OF_ONE_KIND}."
        return {"content": [{"type": "text", "text": said}], "isError": True}
    total = {"totalCents": PRICES_IN_CENTS[sku] * quantity}
    return {"content": [{"type": "text", "text": json.dumps(total)}], "structuredContent": total}
