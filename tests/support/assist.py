"""Workspaces with something for Assist to work on, and the answers that a model might give."""

import json
from itertools import count

from tests.support.api import Api, Reply
from tests.support.project import Project

BOOK = {"id": "b1", "title": "Emma", "total": 12, "state": "ready"}
READ_BOOK = "collections/shop/read.yaml"
WAITING = {"until": {"if": "body.state == 'ready'", "every": 1, "timeout": 5000}}


def check(kind: str, path: str = "", **options: object) -> dict[str, object]:
    return {"type": kind, **({"path": path} if path else {}), **options}


def status(expected: object) -> dict[str, object]:
    return check("status", expected=expected)


def cause(fix: object, **more: object) -> str:
    """For triage."""
    told = {"groups": [1], "cause": "The API has changed.", "confidence": "High", "fix": fix}
    return json.dumps({"causes": [told | more]})


def pattern(fix: object) -> str:
    """For a flaky test."""
    return json.dumps({"pattern": "timing", "cause": "It reads too early.", "confidence": "high", "fix": fix})


async def open_bookshop(project: Project, api: Api) -> None:
    """Three saved requests, which have each passed once in the active environment."""
    api.on("/books", Reply(BOOK, 201))
    api.on("/books/b1", lambda seen: Reply(BOOK) if seen.method == "GET" else Reply(status=204))
    one = "{{baseUrl}}/books/{{bookId}}"
    project.write(
        {
            "environments/local.yaml": {"name": "Local", "variables": {"baseUrl": api.url, "shelf": "a"}},
            "collections/shop/_collection.yaml": "name: Shop\n",
            "collections/shop/create.yaml": {
                "id": "create",
                "name": "Create book",
                "order": "a0",
                "method": "POST",
                "url": "{{baseUrl}}/books",
                "json": {"title": "Emma"},
                "extract": {"bookId": "$.id"},
                "assertions": [status(201)],
            },
            READ_BOOK: f"""
                id: read
                name: Read book
                order: a1
                url: "{one}"  # the one just made
                assertions:
                  - {{ type: status, expected: 200 }}
                  - {{ type: equals, path: $.total, expected: 12 }}
            """.rstrip(" "),
            "collections/shop/delete.yaml": {
                "id": "delete",
                "name": "Delete book",
                "order": "a2",
                "method": "DELETE",
                "url": one,
                "assertions": [status(204)],
            },
        }
    )
    await project.call("set_environment", environment="Local")
    await project.call("run_collection", collection="Shop")


async def break_reading(project: Project, api: Api, reply: Reply | None = None) -> None:
    """By default the field `total` gets another name."""
    renamed = {"id": "b1", "title": "Emma", "totalCents": 12, "state": "ready"}
    api.on("/books/b1", lambda seen: (reply or Reply(renamed)) if seen.method == "GET" else Reply(status=204))
    await project.call("run_collection", collection="Shop")


async def make_flaky(
    project: Project, api: Api, bad: Reply, good: Reply | None = None, *checks: object
) -> None:
    """`tests/job.yaml` has a step `poll`, which gets the two replies by turns."""
    turns = count()
    api.on("/job", lambda _: bad if next(turns) % 2 else good or Reply({"state": "ready"}))
    assertions = list(checks) or [status(200), check("equals", "$.state", expected="ready")]
    steps = [
        {"id": "ping", "url": "{{baseUrl}}/ping", "assertions": [status(200)]},
        {"id": "poll", "url": "{{baseUrl}}/job", "assertions": assertions},
    ]
    project.write({"tests/job.yaml": {"tests": steps}})
    for _ in range(3):
        await project.call("run_tests", paths=["job.yaml"])


def badges_of(item: dict) -> dict[str, str]:
    return {badge["verifier"]: badge["standing"] for badge in item["badges"]}


def details_of(item: dict) -> str:
    return " ".join(badge["detail"] for badge in item["badges"])
