"""Send and run as a person does: from files in a workspace, through the dispatcher."""

import json
import socket
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from sendoff.model.errors import Problem, SendoffError
from sendoff.operations.areas.sending import send_request
from tests.support.project import Project


async def send(
    project: Project, url: str, *, environment: str | None = None, **keys: object
) -> dict[str, Any]:
    """Save a request with these keys in the collection `api`, and send it."""
    return await send_file(project, {"url": url, **keys}, environment=environment)


async def send_file(project: Project, content: str | dict[str, Any], **arguments: object) -> dict[str, Any]:
    project.write({"collections/api/request.yaml": content})
    exchange = await project.run(send_request, collection="api", request="request", **arguments)
    return exchange.model_dump(mode="json", exclude_none=True)


async def check(project: Project, url: str, written: str, **variables: str) -> dict[str, Any]:
    """The result of one check, written in YAML."""
    request = f"url: {url}\nvars: {json.dumps(variables)}\nassertions:\n  - {written}\n"
    (result,) = (await send_file(project, request))["checks"]
    return result


def save_requests(project: Project, requests: dict[str, dict[str, Any]]) -> None:
    """Each is named by its path in the collection `api`. They run in the order of their names."""
    project.write({f"collections/api/{path}.yaml": request for path, request in requests.items()})


async def failure(call: Awaitable[object]) -> Problem:
    with pytest.raises(SendoffError) as raised:
        await call
    return raised.value.problem


def set_user_settings(home: Path, **settings: object) -> None:
    """Takes effect when the project is next opened."""
    (home / "settings.yaml").write_text(json.dumps(settings))


def headers_named(name: str, headers: list[dict[str, str]]) -> list[str]:
    return [header["value"] for header in headers if header["name"].lower() == name.lower()]


@contextmanager
def refusing() -> Iterator[str]:
    """A `host:port` that refuses connections. It is the near end of one, so no other program can take it."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname(), source_address=("127.0.0.1", 0)) as held,
    ):
        yield f"127.0.0.1:{held.getsockname()[1]}"
