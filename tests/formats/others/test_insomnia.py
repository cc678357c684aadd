import base64
import hashlib
import json
import re
from email import message_from_bytes

import pytest

from sendoff.engine.auth import AUTH_TYPES
from sendoff.model.errors import BrokenFileError
from tests.formats.others.steps import all_files, install, note_with, read, run
from tests.support.api import Reply


def export(*resources, **base):
    own = [
        {"_id": "wrk", "_type": "workspace", "name": "Shop", "parentId": None},
        {"_id": "base", "_type": "environment", "parentId": "wrk", "data": base},
    ]
    return {"_type": "export", "__export_format": 4, "resources": [*own, *resources]}


def request(name="Ping", parent="wrk", url="{{ _.url }}/", **keys):
    return {"_id": f"req_{name}", "_type": "request", "parentId": parent, "name": name, "url": url, **keys}


def folder(name, parent="wrk", **keys):
    return {"_id": name, "_type": "request_group", "parentId": parent, "name": name, **keys}


def rows(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def only_request(imported):
    [step] = imported.collections[0].steps()
    return step.request


@pytest.fixture
def sent(project, api):
    async def import_and_run(*resources, **base):
        await run(project, await install(project, "shop.json", export(*resources, url=api.url, **base)))
        return api.received

    return import_and_run


async def test_requests_run_in_the_order_of_their_sort_keys_and_inherit_from_folders(sent):
    first, second, third, fourth = await sent(
        request("Last", url="{{ url }}/4", metaSortKey=5),
        request("Own", "Admin", "{{_.url}}/2", metaSortKey=-1, authentication={"type": "none"}),
        folder(
            "Admin", metaSortKey=-9, authentication={"type": "bearer", "token": "t0ken"}, headers=rows(A="1")
        ),
        request("Off", "Admin", "{{_.url}}/3", authentication={"type": "basic", "disabled": True}),
        request("Plain", "Admin", "{{_.url}}/1", metaSortKey=-1.5, authentication={}),
    )

    assert [seen.path for seen in (first, second, third, fourth)] == ["/1", "/2", "/3", "/4"]
    assert (first.header("Authorization"), first.header("A")) == ("Bearer t0ken", "1")
    assert (second.header("Authorization"), third.header("Authorization")) == (None, "Bearer t0ken")
    assert (fourth.header("Authorization"), fourth.header("A")) == (None, None)


async def test_a_folder_beats_a_sub_environment_which_beats_the_base(project, api):
    data = {"api": {"version": "v2"}, "path": "{{ _.path }}/sub", "who": "sub", "password": "hunter2-staging"}
    report = await install(
        project,
        "shop.json",
        export(
            {"_id": "sub", "_type": "environment", "parentId": "base", "name": "Staging", "data": data},
            folder("Team", environment={"who": "folder"}),
            request(
                parent="Team",
                url="{{ _.api.url }}/{{ _.api.version }}/{{ _['path'] }}/{{ _.ids[1] }}/:who",
                pathParameters=rows(who="{{ _.who }}"),
                parameters=[*rows(q="a b"), {"name": "off", "value": "1", "disabled": True}],
                headers=rows(Word="{{ _.password }}"),
            ),
            api={"url": api.url, "version": "v1"},
            path="base",
            ids=[7, 8.10],
        ),
    )
    await run(project, report, environment="Staging")

    assert api.received[0].target == "/v2/base/sub/8.1/folder?q=a%20b"
    assert api.received[0].header("Word") == "hunter2-staging"
    assert "hunter2" not in all_files(project)


async def test_each_kind_of_body_arrives(sent):
    def posting(name, **body):
        return request(name, method="POST", body=body)

    query = json.dumps({"query": "{ me }", "variables": {"id": "{{ _.id }}"}, "operationName": "Me"})
    parts = [*rows(a="{{ _.id }}"), {"name": "b", "value": "{}", "multiline": "application/json"}]
    text, form, multipart, graphql, raw = await sent(
        posting("a", mimeType="application/vnd.api+json", text='{"a":{"id":{{ _.id }}}}{# why #}'),
        posting("b", mimeType="application/x-www-form-urlencoded", params=rows(a="1 & 2")),
        posting("c", mimeType="multipart/form-data", params=parts)
        | {"headers": rows(**{"Content-Type": "multipart/form-data"})},
        posting("d", mimeType="application/graphql", text=query),
        posting("e", mimeType="text/plain", text="{{ _.id }}") | {"settingDisableRenderRequestBody": True},
        id=7,
    )

    assert (text.body, text.header("Content-Type")) == (b'{"a":{"id":7}}', "application/vnd.api+json")
    assert form.body == b"a=1+%26+2"
    message = message_from_bytes(
        f"Content-Type: {multipart.header('Content-Type')}\n\n".encode() + multipart.body
    )
    assert [(it.get_payload(), it["Content-Type"]) for it in message.get_payload()] == [
        ("7", None),
        ("{}", "application/json"),
    ]
    assert json.loads(graphql.body) == {"query": "{ me }", "variables": {"id": "7"}, "operationName": "Me"}
    assert raw.body == b"{{ _.id }}"


@pytest.mark.parametrize(
    ("auth", "header", "start"),
    [
        ({"type": "basic", "username": "ada", "password": "pw"}, "Authorization", "Basic YWRhOnB3"),
        ({"type": "bearer", "token": "abc", "prefix": "Token"}, "Authorization", "Token abc"),
        ({"type": "apikey", "key": "k", "value": "abc", "addTo": "cookie"}, "Cookie", "k=abc"),
        ({"type": "hawk", "id": "me", "key": "k", "algorithm": "sha1"}, "Authorization", "Hawk "),
        (
            {"type": "iam", "accessKeyId": "AK", "secretAccessKey": "s"},
            "Authorization",
            "AWS4-HMAC-SHA256 Credential=AK/",
        ),
        (
            {"type": "oauth1", "consumerKey": "c", "consumerSecret": "s", "tokenKey": "t"},
            "Authorization",
            "OAuth ",
        ),
        (
            {"type": "oauth2", "grantType": "implicit", "accessToken": "abc", "tokenPrefix": "NO_PREFIX"},
            "Authorization",
            "abc",
        ),
    ],
)
async def test_auth_is_sent(sent, auth, header, start):
    [seen] = await sent(request(authentication=auth))
    assert seen.header(header).startswith(start)


async def test_oauth_fetches_its_token(sent, api):
    api.on("/token", Reply({"access_token": "issued-123", "token_type": "Bearer"}))
    auth = {"type": "oauth2", "grantType": "client_credentials", "accessTokenUrl": "{{ _.url }}/token"}
    more = {"clientId": "me", "clientSecret": "s3cret", "audience": "shop", "credentialsInBody": True}
    token, seen = await sent(request(authentication=auth | more))

    assert {b"client_secret=s3cret", b"audience=shop"} <= set(token.body.split(b"&"))
    assert seen.header("Authorization") == "Bearer issued-123"


@pytest.mark.parametrize("kind", ["digest", "ntlm"])
def test_auth_that_answers_a_challenge_keeps_its_login(kind):
    auth = only_request(
        read(export(request(authentication={"type": kind, "username": "a", "password": "b"})))
    ).auth
    assert AUTH_TYPES.build(auth.type, auth.options).password == "b"


async def test_auth_that_sendoff_lacks_is_not_inherited(project, api):
    items = (
        folder("A", authentication={"type": "bearer", "token": "t"}),
        request(parent="A", authentication={"type": "asap"}),
    )
    report = await install(project, "shop.json", export(*items, url=api.url))
    await run(project, report)

    assert api.received[0].header("Authorization") is None
    assert note_with(report.notes, "no asap auth").endswith("Ping.")


async def test_tags_give_what_insomnia_would(sent):
    tags = {
        "Id": "{% uuid 'v4' %}",
        "Unix": "{% now 'unix', '' %}",
        "Millis": "{% now 'millis', '' %}",
        "Mail": "{% faker 'randomEmail' %}",
        "Fixed": "{% base64 'encode', 'normal', 'b64::YT9i::46b' %}",
        "Joined": "{% base64 'encode', 'url', _.who + '?>' %}",
        "Hash": "{% hash 'sha256', 'hex', '{{ _.who }}' %}",
        "Asked": "{% prompt 'Order number', '', '12', '', false, true %}",
        "Raw": "{% raw %}{{ x }}{% endraw %}",
    }
    [seen] = await sent(request(headers=rows(**tags)), who="ada")

    assert re.fullmatch(
        r"[\da-f-]{36} \d{10} \d{13} \S+@\S+", " ".join(map(seen.header, ("Id", "Unix", "Millis", "Mail")))
    )
    assert (seen.header("Fixed"), seen.header("Asked"), seen.header("Raw")) == ("YT9i", "12", "{{ x }}")
    assert seen.header("Joined") == base64.urlsafe_b64encode(b"ada?>").decode().rstrip("=")
    assert seen.header("Hash") == hashlib.sha256(b"ada").hexdigest()


async def test_a_response_tag_is_extracted_by_the_request_that_it_names(sent, api):
    api.on("/login", Reply({"data": {"token": "issued-123"}}, headers={"X-Trace": "t1"}))
    path = base64.b64encode(b"$.data.token").decode()
    _, seen = await sent(
        request("Log in", url="{{ _.url }}/login"),
        request(
            headers=rows(Trace="{% response 'header', 'req_Log in', 'X-Trace', 'never', 60 %}"),
            authentication={"type": "bearer", "token": "{{ _.token }}"},
        ),
        token=f"{{% response 'body', 'req_Log in', 'b64::{path}::46b', 'always', 60 %}}",
    )

    assert (seen.header("Authorization"), seen.header("Trace")) == ("Bearer issued-123", "t1")


@pytest.mark.parametrize(
    "tag", ["{% os 'arch', '' %}", "{{ _.a | upper }}", "{% response 'body', 'gone', '$.a' %}"]
)
async def test_a_tag_that_cannot_be_filled_in_is_noted_and_stops_the_send(project, api, tag):
    report = await install(project, "shop.json", export(request(headers=rows(A=tag)), url=api.url))
    result = await project.call("run_collection", collection="Shop")

    assert note_with(report.notes, "cannot fill in").endswith("Ping.")
    assert (result["results"][0]["error"]["code"], api.received) == ("unresolved_variable", [])


async def test_settings_decide_redirects_and_cookies(sent, api):
    api.on("/", Reply(status=302, headers={"Location": "/next", "Set-Cookie": "a=1"}))
    off = {"settingFollowRedirects": "off", "settingSendCookies": False, "settingStoreCookies": False}
    received = await sent(request("a", **off), request("b"))

    assert [(seen.path, seen.header("Cookie")) for seen in received] == [
        ("/", None),
        ("/", None),
        ("/next", "a=1"),
    ]


async def test_version_5_keeps_its_nesting_scripts_and_environments(project, api):
    report = await install(
        project,
        "shop.yaml",
        f"""
        type: collection.insomnia.rest/5.0
        name: Shop
        collection:
          - name: Orders
            meta: {{id: fld_1, sortKey: -2, description: All about orders}}
            scripts: {{preRequest: "insomnia.environment.set('page', 2)"}}
            children:
              - name: List
                method: GET
                url: "{{{{ _.url }}}}/orders"
                parameters: [{{name: since, value: 2024-01-01}}, {{name: page, value: "{{{{ _.page }}}}"}}]
                scripts:
                  afterResponse: insomnia.test('ok', () => insomnia.response.to.have.status(200))
        cookieJar: {{name: Jar, cookies: [{{key: sid, value: cookie-123}}]}}
        testSuites: [{{name: Smoke}}]
        environments:
          name: Base
          data: {{url: "{api.url}"}}
          subEnvironments:
            - {{name: Production, data: {{__insomnia_vault: {{apiKey: encrypted}}}}}}
        """,
    )
    result = await run(project, report)

    assert (api.received[0].target, result["verdict"]) == ("/orders?since=2024-01-01&page=2", "CLEAN")
    assert "All about orders" in project.read("collections/shop/orders/_folder.yaml")
    assert "apiKey" in project.read("environments/production.yaml")
    assert not re.search("encrypted|cookie-123", all_files(project))
    for words, name in (
        ("Unit test", "Smoke"),
        ("cookies", "Shop"),
    ):
        assert note_with(report.notes, words).endswith(f"{name}.")


def test_sockets_come_in_with_their_payloads_as_saved_messages():
    feed = request("Feed", url="ws://{{ _.host }}/feed", _type="websocket_request", headers=rows(A="1"))
    payload = {
        "_type": "websocket_payload",
        "parentId": "req_Feed",
        "name": "Hi",
        "value": '{"a": {{ _.n }}}',
    }
    arguments = [{"value": '{"a": 1}', "mode": "application/json"}, {"value": "b", "mode": "text/plain"}]
    chat = {
        "name": "Chat",
        "url": "https://shop.test/chat",
        "meta": {"id": "socketio-req_1"},
        "settings": {"path": "/live"},
        "eventListeners": [{"eventName": "said"}],
        "body": {"eventName": "say", "args": arguments, "ack": True},
    }
    plain = only_request(read(export(feed, payload)))
    emitting = only_request(read({"type": "collection.insomnia.rest/5.0", "collection": [chat]}))

    assert (plain.label, plain.url, plain.headers[0].name) == ("WS", "ws://{{host}}/feed", "A")
    assert [it.as_written() for it in plain.saved_messages] == [{"name": "Hi", "json": '{"a": {{n}}}'}]
    assert emitting.own_keys() == {"mode": "socketio", "path": "/live", "subscribe": ("said",)}
    assert emitting.saved_messages[0].as_written() == {"event": "say", "args": '[{"a": 1}, "b"]', "ack": True}


async def test_a_design_document_without_requests_gets_those_of_its_specification(project, api):
    paths = {"/pets": {"get": {"summary": "List pets"}}}
    spec = {"openapi": "3.0.0", "info": {"title": "Pets"}, "servers": [{"url": api.url}], "paths": paths}
    document = {"type": "spec.insomnia.rest/5.0", "name": "Design", "spec": {"contents": spec}}
    report = await install(project, "design.yaml", document)
    await run(project, report)

    assert (report.collections, report.specs, api.received[0].path) == (
        ["Pets"],
        ["specs/pets.json"],
        "/pets",
    )


def test_global_environments_become_workspace_variables_and_environments():
    environments = {"data": {"a": 1}, "subEnvironments": [{"name": "Local", "data": {"a": 2}}]}
    imported = read({"type": "environment.insomnia.rest/5.0", "environments": environments})

    assert (imported.collections, imported.globals[0].value) == ([], "1")
    assert imported.environments[0].variables[0].value == "2"


def test_requests_without_a_workspace_are_kept_and_a_loop_of_folders_ends():
    resources = [request(parent="__WORKSPACE_ID__"), folder("a", "b"), folder("b", "a"), request("Lost", "a")]
    imported = read({"_type": "export", "__export_format": 4, "resources": resources})

    assert only_request(imported).name == "Ping"
    assert note_with(imported.notes, "hold each other").endswith("Lost.")


@pytest.mark.parametrize(
    ("document", "told"),
    [
        ({"type": "collection.insomnia.rest/6.0"}, "version 6"),
        ({"type": "mock.insomnia.rest/5.0", "server": {"name": "Fake"}}, "Mock servers were left out: Fake"),
        (export(request(headers="A: 1")), '"resources.2.headers" should be a valid list'),
    ],
)
def test_what_cannot_be_imported_says_why(document, told):
    with pytest.raises(BrokenFileError, match=told):
        read(document)
