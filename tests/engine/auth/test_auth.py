from base64 import b64encode

import pytest

from tests.engine.sending import failure, save_requests, send, send_file


def basic(pair: str) -> str:
    return f"Basic {b64encode(pair.encode()).decode()}"


def bearer(token: str) -> dict[str, object]:
    return {"auth": {"type": "bearer", "token": token}}


@pytest.mark.parametrize(
    ("auth", "header", "value"),
    [
        ("{type: basic, username: zoë, password: 'a:{{v}}'}", "Authorization", basic("zoë:a:x y")),
        ("{type: Basic, username: 007, password: 1.10}", "Authorization", basic("007:1.10")),
        ("{type: basic, username: key}", "Authorization", basic("key:")),
        ("{type: bearer, token: '{{v}}'}", "Authorization", "Bearer x y"),
        ("{type: bearer, token: abc, prefix: Token}", "Authorization", "Token abc"),
        ("{type: bearer, token: abc, prefix: ''}", "Authorization", "abc"),
        ("{type: bearer, token: ''}", "Authorization", None),
        ("{type: apikey, name: '', value: ''}", "X-API-Key", None),
        ("{type: apikey, value: abc}", "X-API-Key", "abc"),
        ("{type: apikey, name: X-Shop, value: '{{v}}'}", "X-Shop", "x y"),
        ("{type: apikey, name: key, value: abc, in: cookie}", "Cookie", "key=abc"),
    ],
)
async def test_each_type_sends_its_credentials(project, api, auth, header, value):
    await send_file(project, f"url: {api.url}\nvars: {{v: x y}}\nauth: {auth}")

    assert api.received[0].header(header) == value


async def test_a_key_in_the_query_comes_last_and_is_encoded(project, api):
    auth = {"type": "apikey", "name": "key", "value": "a+b/c=&%41", "in": "query"}

    await send(project, f"{api.url}/?a=1#top", params={"b": "2"}, auth=auth)

    assert api.received[0].target == "/?a=1&b=2&key=a%2Bb%2Fc%3D%26%2541"


async def test_a_password_in_the_url_means_basic_auth_and_stays_out_of_the_request_line(project, api):
    await send(project, api.url.replace("//", "//me%40shop:p%3Ass@"))

    seen = api.received[0]
    assert seen.header("Authorization") == basic("me@shop:p:ss")
    assert (seen.target, seen.header("Host")) == ("/", api.url.removeprefix("http://"))


async def test_a_typed_header_beats_auth(project, api):
    await send(project, api.url, headers={"authorization": "Typed"}, **bearer("abc"))

    assert [value for name, value in api.received[0].headers if name.lower() == "authorization"] == ["Typed"]


async def test_the_nearest_auth_applies_and_none_stops_it(project, api):
    requests = {
        "plain": {},
        "own": bearer("own"),
        "none": {"auth": {"type": "none"}},
        "a/inherits": {"auth": {"type": "inherit"}},
        "a/deep/plain": {},
        "open/plain": {},
        "open/own": bearer("own"),
    }
    save_requests(project, {path: {"url": f"{api.url}/{path}"} | keys for path, keys in requests.items()})
    project.write(
        {
            "collections/api/_collection.yaml": bearer("collection"),
            "collections/api/a/_folder.yaml": bearer("folder"),
            "collections/api/open/_folder.yaml": {"auth": {"type": "none"}},
        }
    )

    await project.call("run_collection", collection="api")

    assert {seen.path: seen.header("Authorization") for seen in api.received} == {
        "/plain": "Bearer collection",
        "/own": "Bearer own",
        "/none": None,
        "/a/inherits": "Bearer folder",
        "/a/deep/plain": "Bearer folder",
        "/open/plain": None,
        "/open/own": "Bearer own",
    }


@pytest.mark.parametrize(
    ("auth", "said"),
    [
        ({"type": "baerer"}, 'no auth type "baerer". Did you mean "bearer"?'),
        ({"type": "bearer", "tokn": "a"}, 'Unknown key "tokn". Did you mean "token"?'),
        ({"type": "apikey", "in": "body"}, "should be 'header', 'query' or 'cookie'"),
        ({"type": "apikey", "name": "", "value": "a", "in": "query"}, "give the name"),
    ],
)
async def test_auth_that_is_written_wrongly_sends_nothing(project, api, auth, said):
    problem = await failure(send(project, api.url, auth=auth))

    assert said in f"{problem.message} {problem.hint}"
    assert api.received == []
