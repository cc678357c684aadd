import pytest

from tests.engine.sending import failure, headers_named, send, set_user_settings
from tests.support.api import Reply


def redirect(location: str, status: int = 302) -> Reply:
    return Reply(status=status, headers={"Location": location})


@pytest.mark.parametrize(
    ("status", "method", "follows_as"),
    [
        (301, "POST", "GET"),
        (302, "POST", "GET"),
        (302, "PUT", "PUT"),
        (303, "PUT", "GET"),
        (307, "POST", "POST"),
        (308, "DELETE", "DELETE"),
    ],
)
async def test_the_method_changes_as_in_a_browser_and_the_body_goes_with_it(
    project, api, status, method, follows_as
):
    project.write({"order.json": "{}"})
    api.on("/old", redirect("/new", status))

    await send(project, f"{api.url}/old", method=method, body={"type": "file", "path": "order.json"})

    followed = api.received[1]
    body = (b"", None) if follows_as == "GET" else (b"{}", "application/json")
    assert (followed.method, followed.body, followed.header("Content-Type")) == (follows_as, *body)


async def test_head_stays_head_and_a_setting_keeps_any_method(project, api):
    api.on("/old", redirect("/new", 303))

    await send(project, f"{api.url}/old", method="HEAD")
    await send(project, f"{api.url}/old", method="POST", body="a", settings={"keepMethodOnRedirect": True})

    assert [(seen.method, seen.body) for seen in api.received[1::2]] == [("HEAD", b""), ("POST", b"a")]


async def test_each_hop_is_reported_beside_the_request_as_it_was_first_sent(project, api):
    api.on("/a/one", redirect("../two?x=a b", 301))
    api.on("/two", redirect(f"//127.0.0.1:{api.server_port}/three", 307))

    exchange = await send(project, f"{api.url}/a/one?dropped=1")

    assert [seen.target for seen in api.received] == ["/a/one?dropped=1", "/two?x=a%20b", "/three"]
    assert [(hop["status"], hop["url"]) for hop in exchange["redirects"]] == [
        (301, f"{api.url}/a/one?dropped=1"),
        (307, f"{api.url}/two?x=a b"),
    ]
    assert (exchange["status"], exchange["request"]["url"]) == (200, f"{api.url}/a/one?dropped=1")


@pytest.mark.parametrize(
    ("reply", "settings"),
    [(redirect("/new"), {"followRedirects": False}), (redirect("/new", 201), {}), (Reply(status=302), {})],
)
async def test_a_response_that_is_not_followed_is_the_result(project, api, reply, settings):
    api.on("/", reply)

    exchange = await send(project, api.url, settings=settings)

    assert (exchange["status"], len(api.received)) == (reply.status, 1)
    assert headers_named("location", exchange["headers"]) == list(dict(reply.headers).values())


@pytest.mark.parametrize(
    ("settings", "limits", "sent", "cure"),
    [
        ({}, {}, 21, "limits.redirects"),
        ({}, {"redirects": 3}, 4, "limits.redirects"),
        ({"maxRedirects": 1}, {}, 2, "settings.maxRedirects"),
        ({"maxRedirects": 50}, {"redirects": 3}, 4, "limits.redirects"),
    ],
)
async def test_a_loop_ends_at_the_lower_limit(project, api, home, settings, limits, sent, cure):
    set_user_settings(home, limits=limits)
    api.on("/", redirect("/"))

    problem = await failure(send(project, api.url, settings=settings))

    assert len(api.received) == sent
    assert cure in problem.hint


@pytest.mark.parametrize("location", ["myapp://done", "http://[broken", "http://nowhere.test:port/"])
async def test_a_redirect_out_of_http_says_how_to_see_it(project, api, location):
    api.on("/", redirect(location))

    problem = await failure(send(project, api.url))

    assert problem.code == "bad_redirect"
    assert "followRedirects" in problem.hint


@pytest.mark.parametrize(
    ("keys", "header"),
    [
        ({"auth": {"type": "bearer", "token": "t"}}, "Authorization"),
        ({"auth": {"type": "apikey", "name": "X-Tenant", "value": "k"}}, "X-Tenant"),
        ({"auth": {"type": "apikey", "name": "k", "value": "v", "in": "cookie"}}, "Cookie"),
        ({"headers": {"authorization": "Custom t"}}, "Authorization"),
        ({"headers": {"X-Api-Key": "k"}}, "X-Api-Key"),
        ({"headers": {"X-Note": "for {{word}}"}}, "X-Note"),
        ({"cookies": {"a": "1"}}, "Cookie"),
    ],
)
async def test_credentials_stay_within_their_origin_and_do_not_come_back(
    project, api, start_api, monkeypatch, keys, header
):
    monkeypatch.setenv("SENDOFF_SECRET_WORD", "open-sesame")
    other = start_api()
    api.on("/one", redirect("/two"))
    api.on("/two", redirect(other.url))
    other.on("/", redirect(f"{api.url}/three"))

    await send(project, f"{api.url}/one", **keys | {"headers": {"X-Trace": "1", **keys.get("headers", {})}})

    assert [seen.header(header) is not None for seen in api.received] == [True, True, False]
    assert (other.received[0].header(header), other.received[0].header("X-Trace")) == (None, "1")


async def test_a_typed_host_header_does_not_follow_to_another_origin(project, api, start_api):
    other = start_api()
    api.on("/", redirect(other.url))

    await send(project, api.url, headers={"Host": "shop.test"})

    assert other.received[0].header("Host") == other.url.removeprefix("http://")
