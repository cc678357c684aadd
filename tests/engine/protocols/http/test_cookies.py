import pytest

from sendoff.operations.areas.variables import clear_current_values, list_current_values
from tests.engine.sending import send
from tests.support.api import Reply


def setting(*cookies: str, **headers: str) -> Reply:
    lines = [("Set-Cookie", cookie) for cookie in cookies]
    return Reply(status=302 if headers else 200, headers=[*lines, *headers.items()])


@pytest.fixture
def cookies_at(project, api):
    async def sent_to(url: str, **keys: object) -> str | None:
        await send(project, url, **keys)
        return api.received[-1].header("Cookie")

    return sent_to


async def test_cookies_outlive_the_process_and_are_kept_per_environment(project, api, cookies_at):
    project.write({"environments/one.yaml": {"name": "One"}, "environments/two.yaml": {"name": "Two"}})
    api.on("/login", setting("visit=first-visit-1; HttpOnly", 'b="x y"; Max-Age=600'))
    await send(project, f"{api.url}/login", environment="One")

    await project.restart()

    assert await cookies_at(api.url, environment="One") == 'visit=first-visit-1; b="x y"'
    assert await cookies_at(api.url, environment="Two") is None
    assert await cookies_at(api.url, environment="") is None


async def test_without_a_keyring_cookies_last_as_long_as_the_process(project, api, cookies_at, no_keyring):
    api.on("/login", setting("a=1"))
    await send(project, f"{api.url}/login")
    assert await cookies_at(api.url) == "a=1"

    await project.restart()

    assert await cookies_at(api.url) is None


async def test_a_cookie_set_by_a_redirect_goes_with_the_next_hop(api, cookies_at):
    api.on("/login", setting("a=1", Location="/home"))

    assert await cookies_at(f"{api.url}/login") == "a=1"


@pytest.mark.parametrize(
    ("cookie", "set_by", "asked", "is_sent"),
    [
        ("a=1; Path=/shop", "shop.test", "shop.test/shop/cart", True),
        ("a=1; Path=/shop", "shop.test", "shop.test/shopping", False),
        ("a=1", "shop.test", "www.shop.test/", False),
        ("a=1", "localhost", "127.0.0.1/", False),
        ("a=1; Domain=shop.test", "www.shop.test", "shop.test/", True),
        ("a=1; Domain=shop.test", "shop.test", "www.shop.test/", True),
        ("a=1; Domain=shop.test", "localhost", "shop.test/", False),
        ("a=1; Domain=localhost", "localhost", "localhost/", True),
        ("a=1; Domain=127.0.0.1", "127.0.0.1", "127.0.0.1/", True),
        ("a=1; Secure", "shop.test", "shop.test/", False),
        ("a=1; Secure", "localhost", "localhost/", True),
        ("a=1; Version=1; SameSite=Lax; Expires=never", "shop.test", "shop.test/", True),
        ("a=1", "user:word@shop.test", "shop.test/", True),
    ],
)
async def test_a_cookie_goes_where_a_browser_would_send_it(
    project, api, cookies_at, cookie, set_by, asked, is_sent
):
    api.on("/login", setting(cookie))
    await send(project, f"http://{set_by}:{api.server_port}/login")

    sent = await cookies_at(asked.replace("/", f":{api.server_port}/", 1))

    assert sent == ("a=1" if is_sent else None)


@pytest.mark.parametrize(
    ("later", "left"),
    [("a=3", "a=3; b=2"), ("a=; Max-Age=0", "b=2"), ("a=; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "b=2")],
)
async def test_a_server_can_replace_or_remove_a_cookie(project, api, cookies_at, later, left):
    api.on("/login", setting("a=1", "b=2"))
    api.on("/later", setting(later))
    await send(project, f"{api.url}/login")
    await send(project, f"{api.url}/later")
    await project.restart()

    assert sorted((await cookies_at(api.url)).split("; ")) == left.split("; ")


async def test_a_typed_cookie_takes_the_place_of_the_jars(project, api, cookies_at):
    api.on("/login", setting("a=1", "b=2"))
    await send(project, f"{api.url}/login")

    assert await cookies_at(api.url, cookies={"a": "typed"}) == "a=typed; b=2"


async def test_a_request_can_leave_the_jar_alone(project, api, cookies_at):
    api.on("/login", setting("a=1"))
    api.on("/other", setting("b=2"))
    await send(project, f"{api.url}/login")

    assert await cookies_at(f"{api.url}/other", settings={"useCookies": False}) is None
    assert await cookies_at(api.url) == "a=1"


async def test_a_person_can_list_and_clear_the_jar(project, api, cookies_at):
    api.on("/login", setting("a=1"))
    await send(project, f"{api.url}/login")
    assert (await project.run(list_current_values)).cookies == ["127.0.0.1 / a"]

    await project.run(clear_current_values)

    assert await cookies_at(api.url) is None
