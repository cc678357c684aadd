"""Cookies that a person puts in a jar."""

import pytest

from sendoff.model.errors import NotFoundError, UsageError
from sendoff.operations.areas.cookies import delete_cookies, list_cookies, set_cookie
from tests.support.api import Reply
from tests.support.project import AGENT


@pytest.mark.parametrize(
    ("typed", "listed", "subdomains"),
    [
        ("localhost", "localhost", False),
        ("localhost", "localhost", True),
        (".Shop.Example", "shop.example", True),
        ("https://shop.example:8443/cart", "shop.example", False),
        ("orders.svc.cluster.local", "orders.svc.cluster.local", False),
        ("[::1]:8080", "[::1]", False),
    ],
)
async def test_a_cookie_is_listed_as_it_was_set(project, typed, listed, subdomains):
    cookie = {"name": "id", "domain": typed, "subdomains": subdomains, "expires": "2099-01-31T10:00+02:00"}
    await project.run(set_cookie, cookie=cookie, value='"a=b c"')

    (hidden,), (shown,) = [
        (await project.run(list_cookies, with_values=wish)).cookies for wish in (False, True)
    ]

    assert (shown.domain, shown.subdomains, shown.expires) == (
        listed,
        subdomains,
        "2099-01-31T08:00:00+00:00",
    )
    assert (hidden.value, shown.value) == (None, '"a=b c"')


@pytest.mark.parametrize(
    ("change", "value", "cause"),
    [
        ({"name": "a=b"}, "1", "cannot be the name"),
        ({"domain": "two words"}, "1", "not a domain"),
        ({"path": "/; Secure"}, "1", "not a path"),
        ({"expires": "soon"}, "1", "not a date"),
        ({"expires": "2001-01-01"}, "1", "has passed"),
        ({}, "1; Domain=example", "no semicolon"),
        ({}, "1\r\nX-More: 1", "one line"),
    ],
)
async def test_a_bad_edit_names_its_cause_and_keeps_the_cookie(project, change, value, cause):
    cookie = {"name": "id", "domain": "shop.example"}
    before = await project.run(set_cookie, cookie=cookie, value="kept")

    with pytest.raises(UsageError, match=cause):
        await project.run(set_cookie, cookie=cookie | change, value=value, replaces=before.cookies[0].key)

    assert await project.run(list_cookies) == before


async def test_an_agent_carries_it_only_to_the_origin_that_was_typed_and_cannot_read_it(
    project, api, start_api
):
    other = start_api()
    await project.run(set_cookie, cookie={"name": "id", "domain": api.url}, value="typed-by-a-person")
    await project.restart()

    results = [await project.call("send_request", AGENT, url=server.url) for server in (api, other)]

    assert [server.received[0].header("Cookie") for server in (api, other)] == ["id=typed-by-a-person", None]
    assert "typed-by-a-person" not in str(results)


async def test_a_cookie_that_outlives_the_calendar_is_listed(project, api):
    api.on("/", Reply(headers={"Set-Cookie": "id=1; Max-Age=99999999999999"}))
    await project.call("send_request", url=api.url)

    assert [cookie.expires for cookie in (await project.run(list_cookies)).cookies] == [""]


@pytest.mark.parametrize("choice", [{"domain": "other.example"}, {"name": "other"}, {"sender": "nobody"}])
async def test_a_slip_deletes_nothing(project, choice):
    await project.run(set_cookie, cookie={"name": "id", "domain": "shop.example"}, value="1")

    with pytest.raises(NotFoundError):
        await project.run(delete_cookies, **choice)

    assert len((await project.run(list_cookies)).cookies) == 1
