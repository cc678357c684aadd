import json

import jwt
import pytest

from tests.formats.others.steps import all_files, install, note_with, read, run
from tests.support.api import Reply


def rows(**values):
    return [{"key": key, "value": value, "active": True} for key, value in values.items()]


def request(name="Ping", **keys):
    return {"v": "15", "name": name, "method": "GET", "endpoint": "<<url>>/", **keys}


def collection(*requests, name="Shop", **keys):
    return {"v": 10, "name": name, "folders": [], "requests": list(requests), **keys}


def auth(kind, **options):
    return {"authType": kind, "authActive": True, **options}


@pytest.fixture
def sent(project, api):
    async def import_and_run(*requests, **keys):
        variables = [{"key": "url", "initialValue": api.url, "currentValue": "", "secret": False}]
        await run(
            project, await install(project, "a.json", collection(*requests, variables=variables, **keys))
        )
        return api.received

    return import_and_run


async def test_headers_and_auth_are_inherited_unless_they_are_replaced_or_off(sent):
    inner = collection(
        request("Inherits", auth=auth("inherit")),
        request(
            "Replaces", headers=rows(a="own"), auth=auth("api-key", key="k", value="v", addTo="QUERY_PARAMS")
        ),
        request("Off", auth={"authType": "inherit", "authActive": False}),
        request("Unknown", auth=auth("akamai-eg")),
        name="Inner",
    )
    received = await sent(folders=[inner], headers=rows(A="root"), auth=auth("bearer", token="t0ken"))

    assert [(seen.target, seen.header("A"), seen.header("Authorization")) for seen in received] == [
        ("/", "root", "Bearer t0ken"),
        ("/?k=v", "own", None),
        ("/", "root", None),
        ("/", "root", None),
    ]


async def test_angle_brackets_are_variables_and_braces_are_text(sent):
    body = {"contentType": "application/ld+json", "body": '{"a":{"id":<<id>>},"t":"{{id}} << 2 >>"}'}
    [seen] = await sent(
        request(method="PUT", body=body, params=rows(id="<<id>>"), requestVariables=rows(id="7"))
    )

    assert (seen.target, seen.header("Content-Type")) == ("/?id=7", "application/ld+json")
    assert seen.body == b'{"a":{"id":7},"t":"{{id}} << 2 >>"}'


async def test_forms_parts_and_graphql_arrive(sent):
    fields = 'a: 1: 2\n# off: 3\n"b:c": "x\\ny"\nbare'
    parts = [*rows(a="1"), {"key": "scan", "value": [{}], "isFile": True, "active": True}]
    form, multipart, graphql = await sent(
        request(
            "a", method="POST", body={"contentType": "application/x-www-form-urlencoded", "body": fields}
        ),
        request("b", method="POST", body={"contentType": "multipart/form-data", "body": parts}),
        {"v": 9, "name": "c", "url": "<<url>>", "query": "{ me }", "variables": '{"id": 1}', "headers": []},
    )

    assert form.body == b"a=1%3A+2&b%3Ac=x%0Ay&bare="
    assert b'name="a"\r\n\r\n1\r\n' in multipart.body
    assert (graphql.method, json.loads(graphql.body)) == ("POST", {"query": "{ me }", "variables": {"id": 1}})


async def test_signatures_and_oauth_are_sent(sent, api):
    api.on("/token", Reply({"access_token": "issued-123", "token_type": "Bearer"}))
    flow = {"grantType": "PASSWORD", "authEndpoint": "<<url>>/token", "clientID": "me", "username": "ada"}
    signed, aws, hawk, token, issued = await sent(
        request(
            "a",
            auth=auth("jwt", secret="s" * 32, payload='{"sub": "ada"}', headerPrefix="JWT ", jwtHeaders="{}"),
        ),
        request(
            "b", auth=auth("aws-signature", accessKey="AK", secretKey="s", region="eu", serviceName="s3")
        ),
        request("c", auth=auth("hawk", authId="me", authKey="k", algorithm="sha256", ext="more")),
        request(
            "d",
            auth=auth("oauth-2", grantTypeInfo=flow | {"password": "pw", "tokenRequestParams": rows(a="1")}),
        ),
    )

    assert jwt.decode(signed.header("Authorization").removeprefix("JWT "), "s" * 32, ["HS256"]) == {
        "sub": "ada"
    }
    assert "/eu/s3/aws4_request" in aws.header("Authorization")
    assert 'ext="more"' in hawk.header("Authorization")
    assert {b"grant_type=password", b"password=pw", b"a=1"} <= set(token.body.split(b"&"))
    assert issued.header("Authorization") == "Bearer issued-123"


async def test_the_oldest_version_is_not_taken_for_postmans(project, api):
    oldest = {"name": "Old", "url": api.url, "path": "/old", "method": "POST", "auth": "Basic Auth"}
    more = {"httpUser": "ada", "httpPassword": "pw", "contentType": "application/json", "rawParams": "{}"}
    report = await install(project, "a.json", {"name": "Shop", "folders": [], "requests": [oldest | more]})
    await run(project, report)

    [seen] = api.received
    assert report.format == "Hoppscotch collection"
    assert (seen.path, seen.header("Authorization"), seen.body) == ("/old", "Basic YWRhOnB3", b"{}")


def test_a_list_gives_each_collection_with_its_docs_and_saved_responses():
    saved = {"name": "Found", "code": 200, "status": "OK", "headers": rows(A="1"), "body": "{}"}
    responses = {"Found": saved | {"originalRequest": request(method="HEAD")}}
    shop, _ = read(
        [collection(request(responses=responses), description="Ours"), collection(name="B")]
    ).collections

    [example] = shop.children[0].examples
    assert (shop.folder.docs, example.name, example.status, example.request.method) == (
        "Ours",
        "Found",
        200,
        "HEAD",
    )


async def test_environments_of_each_version_keep_their_secrets_out_of_files(project, api):
    old = {"name": "Old", "variables": [{"key": "url", "value": api.url}]}
    variables = [
        {"key": "url", "initialValue": api.url, "currentValue": "", "secret": False},
        {"key": "word", "initialValue": "hunter2", "secret": True},
        {"key": "absent", "secret": True},
    ]
    report = await install(project, "envs.json", [old, {"v": 2, "name": "New", "variables": variables}])
    await run(
        project,
        await install(project, "a.json", collection(request(headers=rows(A="<<word>>")))),
        environment="New",
    )

    assert (report.environments, api.received[0].header("A")) == (["Old", "New"], "hunter2")
    assert "hunter2" not in all_files(project)
    assert note_with(report.notes, "need a value").endswith("absent.")


def test_globals_are_not_taken_for_postmans():
    imported = read([{"key": "word", "value": "<<other>>", "secret": True}])
    assert (imported.format, imported.globals[0].value, imported.secret_names) == (
        "Hoppscotch globals",
        "{{other}}",
        {"word"},
    )


def test_a_call_that_will_fail_is_noted():
    imported = read(collection(request(testScript='await hopp.fetch("https://shop.test")')))
    assert note_with(imported.notes, "does not support hopp.fetch").endswith("Ping.")


async def test_its_scripts_run(project, api):
    scripts = {
        "preRequestScript": 'export {};\npw.env.set("id", "7")',
        "testScript": 'pw.test("echoed", () => pw.expect(pw.response.body.target).toBe("/7"))',
    }
    report = await install(project, "a.json", collection(request(endpoint=f"{api.url}/<<id>>", **scripts)))
    assert (await run(project, report))["verdict"] == "CLEAN"
