"""A document with a little of everything, and a sandbox of it that outlives a test's workspace."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from sendoff.operations.areas.sandbox_hosting import sandbox_up
from tests.support.api import Api
from tests.support.project import Project

UNTIL_THE_TEST_ENDS = ExitStack()
AUTH = {"Authorization": "Bearer any-token-at-all"}


def _json(schema):
    return {"description": "", "content": {"application/json": {"schema": schema}}}


def _object(required, **properties):
    return {"type": "object", "required": required.split(), "properties": properties}


def _parameter(name, place, schema):
    return {"name": name, "in": place, "required": place == "path", "schema": schema}


_TEXT, _COUNT = {"type": "string"}, {"type": "integer", "minimum": 0}
_ORDER, _NOTE = ({"$ref": f"#/components/schemas/{name}"} for name in ("Order", "Note"))
_STATUS = {"type": "string", "enum": ["open", "paid", "cancelled"], "default": "open"}
_REFUSAL = _json(_object("error", error=_object("code message", code=_TEXT, message=_TEXT)))
_ONE = {"200": _json(_object("data", data=_ORDER)), "4XX": _REFUSAL}
_ID = [_parameter("orderId", "path", {"type": "integer"})]
_EVENT = {"requestBody": _json(_object("type data", type=_TEXT, data=_ORDER))}
_PAGE = _object("data has_more next_cursor", data={"type": "array", "items": _ORDER}, total=_COUNT)
_PAGE["properties"] |= {"has_more": {"type": "boolean"}, "next_cursor": {"type": ["string", "null"]}}
_NOTES = _object(
    "items", items={"type": "array", "items": _NOTE}, meta=_object("", page=_COUNT, totalPages=_COUNT)
)

TILL = {
    "openapi": "3.1.0",
    "info": {"title": "Till", "version": "1"},
    "servers": [{"url": "https://till.example/v1"}],
    "security": [{"token": []}],
    "paths": {
        "/orders": {
            "get": {
                "parameters": [
                    _parameter("limit", "query", _COUNT),
                    _parameter("cursor", "query", _TEXT),
                    _parameter("status", "query", _STATUS),
                ],
                "responses": {"200": _json(_PAGE), "4XX": _REFUSAL},
            },
            "post": {
                "requestBody": _json(_ORDER) | {"required": True},
                "responses": {"201": _ONE["200"], "402": _REFUSAL, "4XX": _REFUSAL, "5XX": _REFUSAL},
            },
        },
        "/orders/{orderId}": {
            "parameters": _ID,
            "get": {"responses": _ONE},
            "put": {"requestBody": _json(_ORDER), "responses": _ONE},
            "patch": {"requestBody": _json(_object("", status=_STATUS, memo=_TEXT)), "responses": _ONE},
            "delete": {"responses": {"204": {"description": ""}, "4XX": _REFUSAL}},
        },
        "/orders/{orderId}/cancel": {"parameters": _ID, "post": {"responses": _ONE}},
        "/orders/{orderId}/pay": {"parameters": _ID, "post": {"responses": _ONE}},
        "/orders/recent": {"get": {"responses": {"200": _json(_PAGE)}}},
        "/orders/{orderId}/notes": {
            "parameters": _ID,
            "get": {
                "parameters": [
                    _parameter(it, "query", _COUNT | {"minimum": 1}) for it in ("page", "per_page")
                ],
                "responses": {"200": _json(_NOTES)},
            },
            "post": {
                "requestBody": {"content": {"application/x-www-form-urlencoded": {"schema": _NOTE}}},
                "responses": {"201": _json(_NOTE)},
            },
        },
        "/settings": {
            "get": {"security": [], "responses": {"200": _json(_object("currency", currency=_TEXT))}},
            "put": {"requestBody": _json(_object("currency", currency=_TEXT)), "responses": {"204": {}}},
        },
    },
    "webhooks": {
        "order.created": {"post": _EVENT},
        "order.note.created": {"post": {"requestBody": _json(_object("data", data=_NOTE))}},
        "order.paid": {"post": _EVENT | {"parameters": [_parameter("X-Hub-Signature-256", "header", _TEXT)]}},
    },
    "components": {
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        "schemas": {
            "Order": _object(
                "id sku amount",
                id={"type": "integer", "readOnly": True},
                sku=_TEXT,
                amount={"type": "number", "minimum": 1},
                memo=_TEXT,
                pin=_TEXT | {"writeOnly": True},
                status=_STATUS,
                paidAt={"type": "string", "format": "date-time", "readOnly": True},
                createdAt={"type": "string", "format": "date-time", "readOnly": True},
            ),
            "Note": _object(
                "text",
                orderId={"type": "integer"},
                id=_TEXT | {"format": "uuid", "readOnly": True},
                text=_TEXT,
                stars=_COUNT,
            ),
        },
    },
}


async def start_till(project: Project, **options: object) -> str:
    """In the test's own event loop. It gives the URL."""
    project.write({"specs/till.json": json.dumps(TILL)})
    return (await project.run(sandbox_up, spec="specs/till.json", **options)).url


@contextmanager
def till_on_a_thread(folder: Path) -> Iterator[str]:
    """As if another process served it. Its webhooks have a receiver."""
    started = SimpleQueue()

    async def serve(webhook_url: str) -> None:
        project, stop = Project(folder), asyncio.Event()
        started.put((await start_till(project, webhook_url=webhook_url), asyncio.get_running_loop(), stop))
        await stop.wait()
        await project.close()

    with Api() as receiver:
        thread = Thread(target=asyncio.run, args=(serve(f"{receiver.url}/echo"),))
        thread.start()
        url, loop, stop = started.get(timeout=60)
        try:
            yield url
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
