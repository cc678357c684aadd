import asyncio
import json

import httpx
import pytest

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import send_once
from sendoff.model.documents import Request
from sendoff.model.tree import Step
from sendoff.operations.areas.auth import log_in, log_out
from tests.engine.auth.authority import CLIENT_SECRET, authority
from tests.engine.sending import failure, save_requests, send
from tests.support.api import Reply
from tests.support.project import AGENT, PERSON

SHOP = {"type": "provider", "name": "shop"}


@pytest.fixture
def server():
    with authority() as running:
        yield running


@pytest.fixture
def provide(project, server, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_SHOPSECRET", CLIENT_SECRET)
    urls = {"tokenUrl": "/token", "authUrl": "/authorize", "deviceUrl": "/device"}
    auth = {"type": "oauth2", "clientId": "shop", "clientSecret": "{{shopSecret}}"}
    auth |= {key: server.url + path for key, path in urls.items()}

    def write(grant, **senders):
        providers = {"shop": {"auth": auth | {"grant": grant}, "senders": senders}}
        project.write({"workspace.json": {"format": 1, "id": "test", "authProviders": providers}})

    return write


def user(name):
    return {"username": name, "password": f"{name}-pass"}


async def test_a_token_is_kept_across_restarts_and_never_in_the_clear(project, api, server, provide):
    provide("client_credentials")

    first = await send(project, api.url, auth=SHOP)
    await project.restart()
    second = await send(project, api.url, auth=SHOP)
    await project.close()

    (token,) = (issued["access_token"] for issued in server.issued)
    assert [seen.header("Authorization") for seen in api.received] == [f"Bearer {token}"] * 2
    assert token not in json.dumps([first, second])
    assert not [
        file for file in project.root.rglob("*") if file.is_file() and token.encode() in file.read_bytes()
    ]


async def test_a_kept_token_that_is_refused_is_refreshed_once(project, api, server, provide):
    provide("password", ada=user("ada"))
    await send(project, api.url, auth=SHOP)
    api.on("/", Reply(status=401))

    result = await send(project, api.url, auth=SHOP)

    assert [issued["grant"] for issued in server.issued] == ["password", "refresh_token"]
    assert [side["status"] for side in result["sideRequests"]] == [401, 200]
    assert (result["status"], len(api.received)) == (401, 3)


async def test_each_sender_has_its_own_token(project, api, server, provide):
    provide("password", admin=user("admin"), viewer=user("viewer"), nobody={"type": "none"})
    step = Step(Request.model_validate({"url": api.url, "auth": SHOP}))

    for sender in ("", "viewer", "shop/admin", "nobody"):
        await send_once(project.dispatcher.session, PERSON, SendOptions(sender=sender), step)

    users = {f"Bearer {issued['access_token']}": issued["user"] for issued in server.issued}
    assert [users.get(seen.header("Authorization")) for seen in api.received] == [
        "admin",
        "viewer",
        "admin",
        None,
    ]


async def test_an_agent_can_use_a_provider_but_not_send_its_token_elsewhere(project, api, start_api, provide):
    provide("client_credentials", ready={}, lacking={"clientSecret": "{{otherSecret}}"})
    save_requests(project, {"orders": {"url": api.url, "auth": SHOP}})
    await project.restart(as_server=True)
    other = start_api()

    senders = await project.call("list_senders", AGENT)
    allowed = await project.call("send_request", AGENT, request="orders")
    refused = await failure(project.call("send_request", AGENT, url=other.url, auth=SHOP))

    assert [(sender["name"], sender["usable"]) for sender in senders["items"]] == [
        ("ready", True),
        ("lacking", False),
    ]
    assert "Secret" not in json.dumps(senders)
    assert (allowed["status"], refused.code, other.received) == (200, "secret_origin_refused", [])


@pytest.mark.parametrize("grant", ["authorization_code", "device_code"])
async def test_an_interactive_grant_waits_for_a_person(project, api, server, provide, grant):
    provide(grant)
    invitations = asyncio.Queue()
    assert "sendoff auth login shop" in (await failure(send(project, api.url, auth=SHOP))).hint

    login = asyncio.create_task(
        project.run(log_in, provider="shop", opens_browser=False, invite=invitations.put_nowait)
    )
    invitation = await asyncio.wait_for(invitations.get(), 20)
    if grant == "authorization_code":
        async with httpx.AsyncClient() as browser:
            back = (await browser.get(invitation.url)).headers["Location"]
            assert (await browser.get(back.replace("state=", "state=x"))).status_code == 400
            assert (await browser.get(back, headers={"Host": "other.test"})).status_code == 421
            assert (await browser.get(back)).status_code == 200
    await login
    await send(project, api.url, auth=SHOP)

    assert api.received[0].header("Authorization") == f"Bearer {server.issued[0]['access_token']}"
    assert (await project.run(log_out, provider="shop")).forgotten == 1
    assert (await failure(send(project, api.url, auth=SHOP))).code == "login_required"


@pytest.mark.parametrize(("expiry", "logins"), [(3600, 1), ("2001-01-01T00:00:00Z", 2)])
async def test_a_login_request_runs_when_its_token_is_missing_or_expired(project, api, expiry, logins):
    api.on("/login", Reply({"key": "issued-by-login", "until": expiry}))
    auth = {"type": "login", "request": "login", "tokenFrom": "$.key", "expiryFrom": "$.until"}
    project.write({"collections/api/_collection.yaml": {"auth": auth | {"variables": {"who": "ada"}}}})
    save_requests(project, {"login": {"url": api.url + "/login?who={{who}}"}})

    first = await send(project, api.url)
    await send(project, api.url)

    kept = await project.call("read_response", history_id=first["sideRequests"][0]["historyId"])
    assert [seen.target for seen in api.received].count("/login?who=ada") == logins
    assert api.received[-1].header("Authorization") == "Bearer issued-by-login"
    assert "issued-by-login" not in json.dumps([first, kept])


async def test_logins_that_need_each_other_send_nothing(project, api):
    needs = {
        name: {"url": api.url, "auth": {"type": "login", "request": other}} for name, other in ("ab", "ba")
    }
    save_requests(project, needs)

    assert (await failure(project.call("send_request", request="a"))).code == "login_cycle"
    assert api.received == []


@pytest.mark.parametrize(("senders", "is_usable"), [(["lacking", "ready"], True), (["lacking"], False)])
async def test_a_provider_is_usable_if_any_of_its_senders_is(project, provide, senders, is_usable):
    known = {"ready": {}, "lacking": {"clientSecret": "{{otherSecret}}"}}
    provide("client_credentials", **{name: known[name] for name in senders})
    await project.restart(as_server=True)

    (provider,) = (await project.call("list_auth_providers", AGENT))["items"]

    assert (provider["name"], provider["type"], provider["senders"]) == ("shop", "oauth2", senders)
    assert provider["usable"] is is_usable
    assert ("has no value" in provider.get("reason", "")) is not is_usable
