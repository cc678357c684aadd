"""Senders of an API that keeps a session in a cookie, beside its token."""

import pytest

from sendoff.operations.areas.auth import log_out
from tests.engine.sending import save_requests
from tests.support.api import Reply
from tests.support.process import sendoff

SHOP = {"type": "provider", "name": "shop"}


@pytest.fixture(autouse=True)
def shop(project, api):
    def log_in(seen):
        who = seen.target.partition("=")[2]
        return Reply({"access_token": f"token-of-{who}"}, headers={"Set-Cookie": f"session=of-{who}"})

    api.on("/login", log_in)
    senders = {name: {"variables": {"who": name}} for name in ("admin", "viewer")}
    provider = {"auth": {"type": "login", "request": "login"}, "senders": senders}
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "authProviders": {"shop": provider}},
            "collections/auth/login.yaml": {"url": api.url + "/login?who={{who}}", "auth": SHOP},
        }
    )


def cookies(api):
    return [(seen.target, seen.header("Cookie")) for seen in api.received]


async def test_a_sender_its_login_and_its_scripts_have_only_its_own_cookies(project, api):
    script = f'await pm.sendRequest("{api.url}/script"); await pm.cookies.jar().set("{api.url}", "seen", "1")'
    requests = {
        "a": {"url": f"{api.url}/admin", "auth": SHOP},
        "b": {"url": f"{api.url}/viewer", "auth": SHOP | {"sender": "viewer"}, "testScript": script},
        "c": {"url": f"{api.url}/plain"},
    }
    save_requests(project, requests)

    await project.call("run_collection", collection="api")

    assert cookies(api) == [
        ("/login?who=admin", None),
        ("/admin", "session=of-admin"),
        ("/login?who=viewer", None),
        ("/viewer", "session=of-viewer"),
        ("/script", "session=of-viewer"),
        ("/plain", "session=of-admin"),
    ]


async def test_a_chosen_senders_cookies_outlast_the_process_until_it_logs_out(project, api):
    save_requests(project, {"orders": {"url": api.url, "auth": SHOP}, "plain": {"url": f"{api.url}/plain"}})
    await project.call("send_request", request="orders")
    api.received.clear()

    assert sendoff("send", "orders", "--as", "viewer", "-w", project.root).code == 0
    await project.call("send_request", request="plain", sender="viewer")
    await project.run(log_out, provider="shop", sender="viewer")
    await project.call("send_request", request="plain", sender="viewer")
    await project.call("send_request", request="plain")

    assert api.received[1].header("Authorization") == "Bearer token-of-viewer"
    assert cookies(api) == [
        ("/login?who=viewer", None),
        ("/", "session=of-viewer"),
        ("/plain", "session=of-viewer"),
        ("/plain", None),
        ("/plain", "session=of-admin"),
    ]


async def test_parallel_iterations_share_one_login_and_its_session(project, api):
    save_requests(project, {"orders": {"url": api.url, "auth": SHOP}})

    await project.call("run_collection", collection="api", iterations=6, parallel=3)

    assert cookies(api) == [("/login?who=admin", None), *[("/", "session=of-admin")] * 6]
    assert {seen.header("Authorization") for seen in api.received[1:]} == {"Bearer token-of-admin"}
