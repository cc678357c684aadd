import pytest

from tests.engine.sending import check
from tests.support.api import Reply
from tests.support.project import AGENT

ORDER = """{
  "id": "o-17", "count": 3, "price": 1.10, "big": 9007199254740993, "huge": 1e400, "paid": true,
  "one": 1, "digits": "12", "note": null, "empty": "", "tags": ["new", 7], "content-type": "é日",
  "customer": {"name": "Ada", "tier": 2}, "items": [{"sku": "A", "n": 1}, {"sku": "B", "n": 5}]
}"""


@pytest.fixture
def outcome(project, api):
    """`passed`, `error: MESSAGE`, or what a failed check got. The server answers with `ORDER` at first."""
    api.on("/", Reply(ORDER))

    async def outcome_of(written: str, **variables: str) -> str:
        result = await check(project, api.url, written, **variables)
        assert result["passed"] == (result["status"] == "passed")
        if result["status"] == "failed":
            assert result["message"] == f"Expected: {result['expected']}. Got: {result['actual']}."
            return result["actual"]
        return "passed" if result["passed"] else f"{result['status']}: {result['message']}"

    return outcome_of


@pytest.fixture
def expect(outcome):
    """Compares a whole table of checks at once, so that a failure shows every line that differs."""

    async def compare(table: dict[str, str], **variables: str) -> None:
        assert {written: await outcome(written, **variables) for written in table} == table

    return compare


@pytest.fixture
def statuses(project, api):
    """The status of each check when an agent sends the request."""

    async def statuses_of(*checks: dict[str, object]) -> list[str]:
        project.write({"collections/api/request.yaml": {"url": api.url, "assertions": checks}})
        result = await project.call("send_request", AGENT, collection="api", request="request")
        return [found["status"] for found in result["checks"]]

    return statuses_of
