import pytest

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import send_once
from sendoff.model.documents import Request
from sendoff.model.tree import Step
from tests.engine.sending import refusing
from tests.support.api import Reply
from tests.support.project import PERSON


async def warning_of(project, method, url):
    step = Step(Request(method=method, url=url))
    (warning,) = (await send_once(project.dispatcher.session, PERSON, SendOptions(retries=2), step)).warnings
    return warning


@pytest.mark.parametrize(
    ("method", "wait", "attempts", "said"),
    [
        ("GET", "0", 3, "retried 2 times, after 503"),
        ("GET", "Mon, 01 Jan 2001 00:00:00 GMT", 3, "retried 2 times"),
        ("GET", "3600", 1, "a wait of 3,600 seconds"),
        ("POST", "0", 1, "may already have changed data"),
    ],
)
async def test_a_busy_server_is_asked_again_where_that_is_safe(project, api, method, wait, attempts, said):
    api.on("/", Reply(status=503, headers={"Retry-After": wait}))

    assert said in await warning_of(project, method, api.url)
    assert len(api.received) == attempts


async def test_any_request_is_retried_when_it_cannot_have_arrived(project):
    with refusing() as address:
        assert "2 times, after connection_refused" in await warning_of(project, "POST", address)


async def test_a_run_says_which_request_was_retried(project, api):
    api.on("/", Reply(status=503, headers={"Retry-After": "0"}))
    project.write({"collections/api/busy.yaml": {"name": "Busy", "url": api.url}})

    report = await project.call("run_collection", collection="api", retries=1)

    assert '"Busy" was retried 1 time, after 503.' in report["warnings"]
