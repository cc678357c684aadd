import pytest

from tests.engine.sending import failure, send


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("", "/"),
        ("?a=1", "/?a=1"),
        ("/a%2Fb/%7e?q=%20+x&q=2&flag&empty=", "/a%2Fb/%7e?q=%20+x&q=2&flag&empty="),
        ("/a//b/;v=1?list[]=1,2&at=a@b:c/d", "/a//b/;v=1?list[]=1,2&at=a@b:c/d"),
        ("/a b/é?q=a b&r=日", "/a%20b/%C3%A9?q=a%20b&r=%E6%97%A5"),
        ("/sale?off=50%", "/sale?off=50%"),
        ("/a/./b/../c", "/a/c"),
        ("/page?a=1#part", "/page?a=1"),
        ("/things/:id", "/things/:id"),
    ],
)
async def test_a_url_goes_as_typed_but_for_what_a_url_cannot_hold(project, api, typed, sent):
    await send(project, api.url + typed)

    assert api.received[0].target == sent


async def test_a_url_without_a_scheme_means_http(project, api):
    exchange = await send(project, f"  localhost:{api.server_port}/a ")

    assert exchange["request"]["url"] == f"http://localhost:{api.server_port}/a"
    assert api.received[0].header("Host") == f"localhost:{api.server_port}"


async def test_an_international_host_goes_in_its_ascii_form(project, api, hosts):
    hosts["xn--bcher-kva.test"] = ["127.0.0.1"]

    await send(project, f"http://Bücher.test:{api.server_port}")

    assert api.received[0].header("Host") == f"xn--bcher-kva.test:{api.server_port}"


async def test_params_follow_the_urls_own_query_in_their_order(project, api):
    params = [
        {"name": "tag", "value": "b"},
        {"name": "off", "value": "1", "enabled": False},
        {"name": "q", "value": "a&b=c +é#%2F 5%"},
        {"name": "tag", "value": "a"},
        {"name": "empty"},
        {"name": "from", "value": "{{value}}"},
    ]

    await send(project, f"{api.url}/?z=1#top", params=params, vars={"value": "%2F"})

    assert (
        api.received[0].target == "/?z=1&tag=b&q=a%26b%3Dc%20%2B%C3%A9%23%2F%205%25&tag=a&empty=&from=%252F"
    )


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("/?q={{value}}&n=1", "/?q=R%26D%20%2B%231&n=1"),
        ("/?q={{nested}}&n=1", "/?q=a%26b%20R%26D%20%2B%231&n=1"),
        ("/?q={{escaped}}", "/?q=a%2Fb"),
        ("/?{{query}}", "/?a=1&b=2"),
        ("{{path}}&n=1", "/v1/find?q=R%26D%20%2B%231&page=2&n=1"),
    ],
)
async def test_a_variable_in_a_query_value_stays_one_value(project, api, typed, sent):
    variables = {
        "value": "R&D +#1",
        "nested": "a&b {{value}}",
        "escaped": "a%2Fb",
        "query": "a=1&b=2",
        "path": "/v1/find?q={{value}}&page=2",
    }

    await send(project, api.url + typed, vars=variables)

    assert api.received[0].target == sent


@pytest.mark.parametrize(
    ("value", "sent"),
    [
        ("42", "42"),
        ("a/b c?", "a%2Fb%20c%3F"),
        ("{{other}}", "x%23y"),
        ("..", "%2E%2E"),
        (":idKind", ":idKind"),
    ],
)
async def test_a_path_variable_fills_one_segment(project, api, value, sent):
    url = f"{api.url}/users/:id/:idKind/:id.json?at=/:id"

    await send(project, url, pathParams={"id": value, "idKind": "k"}, vars={"other": "x#y"})

    assert api.received[0].target == f"/users/{sent}/k/{sent}.json?at=/:id"


async def test_an_empty_path_variable_stops_the_send(project, api):
    problem = await failure(send(project, f"{api.url}/users/:id", method="DELETE", pathParams={"id": ""}))

    assert (problem.message, api.received) == ("The path variable :id is empty.", [])
