"""Traffic that is made up, as the capture would store it and as a HAR file would hold it."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from sendoff.capture.har import har_of, written_time
from sendoff.capture.store import TrafficStore
from sendoff.model.capture import Captured
from sendoff.model.results import Header
from tests.support.project import Project

SHOP = "https://shop.example"

_START = datetime.now(UTC) - timedelta(days=30)
_seconds = count()


def recorded(url: str, body: object = "", *, hours: float = 0, **others: Any) -> Captured:
    """Each is a second later than the last, and `hours` more. A body that is no text goes as JSON."""
    kind = "text/plain" if isinstance(body, str) else "application/json"
    usual = {
        "id": "",
        "source": "capture",
        "time": written_time(_START + timedelta(hours=hours, seconds=next(_seconds))),
        "method": "GET",
        "url": SHOP + url if url.startswith("/") else url,
        "status": 200,
        "headers": [Header(name="Content-Type", value=kind)],
        "body": body if isinstance(body, str) else json.dumps(body),
    }
    return Captured(**usual | others)


def order(number: int, **changes: object) -> dict[str, object]:
    """A change to `...` leaves that field out."""
    usual = {"id": number, "status": ("paid", "shipped")[number % 2], "total": 10, "customer": "Ada"}
    return {key: value for key, value in (usual | changes).items() if value is not ...}


def orders(how_many: int, **others: Any) -> list[Captured]:
    return [recorded(f"/orders/{number}", order(number), **others) for number in range(how_many)]


def capture(project: Project, *exchanges: Captured) -> None:
    project.dispatcher.session.workspace.kept(TrafficStore).add(*exchanges)


def write_har(project: Project, name: str, exchanges: Iterable[Captured]) -> str:
    project.write({name: har_of(exchanges)})
    return name


def set_drift(project: Project, **settings: object) -> None:
    project.write({"workspace.json": json.loads(project.read("workspace.json")) | {"drift": settings}})
