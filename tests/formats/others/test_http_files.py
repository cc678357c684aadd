import json
import re
import time

import pytest

from sendoff.model.errors import BrokenFileError
from sendoff.operations.areas.importing import import_file
from tests.formats.others.steps import all_files, bytes_of, install, note_with, read, run, save
from tests.support.api import Reply


@pytest.fixture
def sent(project, api):
    async def import_and_run(text, ending=b"\n"):
        content = (f"@url = {api.url}\n".encode() + bytes_of(text)).replace(b"\n", ending)
        await run(project, await install(project, "shop.http", content))
        return api.received

    return import_and_run


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
async def test_requests_are_cut_apart_with_their_queries_headers_and_bodies(sent, api, ending):
    first, second, third = await sent(
        f"""
        {{{{url}}}}/orders
            ?page={{{{page}}}}
            # &off=1
            &size=2 HTTP/1.1
        Accept: text/x
        // X-Off: 1

        ### Create
        @page = 3
        post {{{{url}}}}/orders
        Content-Length: 1

        {{{{page}}}}{{{{size}}}}

        # A comment, and then a variable.
        @size = 4
        ###
        DELETE /orders/{{{{size}}}} HTTP/1.1
        Host: {api.url[7:]}
        ###
        """,
        ending,
    )

    assert (first.method, first.target, first.header("Accept"), first.header("X-Off")) == (
        "GET",
        "/orders?page=3&size=2",
        "text/x",
        None,
    )
    assert (second.method, second.body, third.method, third.path) == ("POST", b"34", "DELETE", "/orders/4")


async def test_a_body_keeps_its_text_and_a_variable_that_is_given_again_changes_from_there(sent):
    first, second = await sent(
        """
        @page = 1
        POST {{url}}

        {
          "a": {"page": {{page}}}

        }

        ###
        @page = 2
        GET {{url}}/{{page}}
        """
    )
    assert (first.body, second.path) == (b'{\n  "a": {"page": 1}\n\n}', "/2")


def test_a_request_is_named_by_its_separator_its_name_or_its_path():
    imported = read(
        """
        ### List orders
        # Newest first.
        GET https://shop.test/a
        ###
        // @name login
        # @no-redirect
        # @timeout 2 m
        # @note
        POST https://shop.test/b
        ###
        GET https://ada:pw@shop.test/c?token=1
        """
    )
    listing, login, plain = (step.request for step in imported.collections[0].steps())

    assert (listing.name, listing.description, login.name, plain.name) == (
        "List orders",
        "Newest first.",
        "login",
        "GET /c",
    )
    assert (login.settings.follow_redirects, login.settings.timeout) == (False, 120_000)
    assert note_with(imported.notes, "@note").endswith("login.")


def test_a_websocket_keeps_its_messages_and_its_waits():
    imported = read(
        """
        WEBSOCKET ws://shop.test/feed
        Content-Type: application/json

        {"op": "hello"}
        === // the next one
        plain
        === wait-for-server
        === wait-for-server
        last
        """,
        "feed.http",
    )
    (step,) = imported.collections[0].steps()

    assert (step.request.label, step.request.headers) == ("WS", ())
    assert [it.as_written() for it in step.request.messages] == [
        {"json": '{"op": "hello"}'},
        {"text": "plain"},
        {"text": "last", "after": 2},
    ]


async def test_forms_graphql_and_curl_arrive(sent):
    fields, typed, code, jetbrains, curl = await sent(
        """
        POST {{url}}
        Content-Type: application/x-www-form-urlencoded

        name = Ada L &
        home = {{url}}
        ###
        POST {{url}}
        Content-Type: application/x-www-form-urlencoded

        a=1%262
        &b=x y
        ###
        POST {{url}}
        X-REQUEST-TYPE: GraphQL

        query ($id: ID) {

          order(id: $id) { id }
        }

        {"id": {"a": 1}}
        ###
        GRAPHQL {{url}}

        { me }
        ###
        curl -X PUT {{url}}/curl \\
          -d a=1
        """
    )

    assert fields.body.startswith(b"name=Ada+L&home=http%3A%2F%2F127")
    assert typed.body == b"a=1%262&b=x%20y"
    assert json.loads(code.body) == {
        "query": "query ($id: ID) {\n\n  order(id: $id) { id }\n}",
        "variables": {"id": {"a": 1}},
    }
    assert (jetbrains.method, json.loads(jetbrains.body)) == ("POST", {"query": "{ me }"})
    assert (curl.method, curl.path, curl.body) == ("PUT", "/curl", b"a=1")


async def test_bodies_come_from_files_beside_it_and_multipart_has_its_parts(sent, project):
    save("data/order.json", '{"at": "{{url}}"}')
    project.write({"logo.png": b"\x89PNG"})
    plain, filled, parts, typed = await sent(
        """
        POST {{url}}

        < ./data/order.json
        ###
        POST {{url}}

        <@ data\\order.json
        ###
        POST {{url}}
        Content-Type: multipart/form-data; boundary=edge

        --edge
        Content-Disposition: form-data; name="password"

        hunter2
        --edge
        Content-Disposition: form-data; name="logo"; filename="logo.png"
        Content-Type: image/png

        < ./logo.png
        --edge--
        ###
        POST {{url}}
        Content-Type: multipart/form-data; boundary=edge

        --edge
        Content-Disposition: form-data; name="a"; filename="a.txt"

        typed out
        --edge--
        """
    )

    assert (plain.body, filled.body[:15]) == (b'{"at": "{{url}}"}', b'{"at": "http://')
    assert b"\r\n\r\nhunter2\r\n--edge" in parts.body
    assert b'filename="logo.png"\r\nContent-Type: image/png\r\n\r\n\x89PNG\r\n' in parts.body
    assert typed.body.endswith(b'filename="a.txt"\r\n\r\ntyped out\r\n--edge--\r\n')
    assert "hunter2" not in "".join(it.read_text() for it in project.root.rglob("*.yaml"))


async def test_a_file_outside_the_imported_folder_is_not_read(project, tmp_path):
    (tmp_path / "private.txt").write_text("not for the workspace")
    text = "POST https://shop.test\n\n< ../private.txt\n\n> ../private.js\n"
    report = await install(project, "shop.http", text)

    assert "not for the workspace" not in all_files(project)
    assert note_with(report.notes, "Files to upload")
    assert note_with(report.notes, "script's file")


async def test_system_variables_give_what_the_editors_would(sent):
    [seen] = await sent(
        """
        GET {{url}}
        A: {{$guid}} {{$random.uuid}} {{$randomInt 5 6}} {{$random.hexadecimal(4)}} {{$datetime "YYYY" 1 y}}
        B: {{$timestamp -1 d}}
        C: {{$datetime rfc1123}}
        """
    )

    assert re.fullmatch(r"[\da-f-]{36} [\da-f-]{36} 5 [\da-f]{4} \d{4}", seen.header("A"))
    assert round((time.time() - int(seen.header("B"))) / 86_400) == 1
    assert re.fullmatch(r"\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT", seen.header("C"))


def test_variables_from_outside_are_named_in_notes():
    imported = read("GET https://a.test/{{$processEnv HOME}}/{{$dotenv KEY}}/{{$aadToken new}}")

    assert (
        next(imported.collections[0].steps()).request.url
        == "https://a.test/{{$env.HOME}}/{{KEY}}/{{$aadToken new}}"
    )
    assert [note.rpartition(": ")[2] for note in imported.notes[:2]] == ["HOME.", "KEY."]
    assert "cannot fill in $aadToken" in imported.notes[2]


async def test_a_request_variable_is_extracted_and_a_login_is_encoded(sent, api, project):
    api.on("/login", Reply({"token": "issued-123"}, headers={"X-Trace": "t1"}))
    login, seen = await sent(
        """
        @token = {{login.response.body.$.token}}

        # @name login
        POST {{url}}/login
        Authorization: Basic ada hunter2
        ###
        POST {{url}}
        Authorization: Bearer {{token}}
        Trace: {{login.response.headers.X-Trace}}

        {{login.response.body.*}}
        """
    )

    assert login.header("Authorization") == "Basic YWRhOmh1bnRlcjI="
    assert (seen.header("Authorization"), seen.header("Trace")) == ("Bearer issued-123", "t1")
    assert json.loads(seen.body) == {"token": "issued-123"}
    assert "hunter2" not in all_files(project)


async def test_jetbrains_scripts_run_inline_and_from_a_file(project, api):
    api.on("/login", Reply({"items": [{"id": 7}]}))
    save("check.js", 'client.test("fails", () => client.assert(response.status === 201, "Not created"));')
    text = """
        < {% request.variables.set("path", "login") %}
        GET URL/{{path}}

        > {%
            client.test("is JSON", function () {
                client.assert(response.contentType.mimeType === "application/json");
                client.assert(response.headers.valueOf("content-length") > 0);
            });
            client.global.set("id", jsonPath(response.body, "$.items[0].id"));
        %}
        <> 2024-01-01T000000.200.json
        ###
        GET URL/{{id}}
        > check.js
        """
    result = await run(project, await install(project, "shop.http", text.replace("URL", api.url)))

    assert [seen.path for seen in api.received] == ["/login", "/7"]
    assert (result["totals"]["checks"], result["totals"]["checksFailed"]) == (2, 1)
    assert "Not created" in json.dumps(result)


@pytest.mark.parametrize("source", ["exports", "exports/a.http"])
async def test_environments_come_once_and_private_values_are_secrets(project, api, source):
    save(
        "http-client.env.json",
        {"$shared": {"api": {"url": api.url}}, "dev": {"word": "", "SSLConfiguration": {}}, "qa": {}},
    )
    save("http-client.private.env.json", {"dev": {"word": "hunter2"}})
    save("a.http", "GET {{api.url}}\nWord: {{word}}")
    save("more/b.rest", "GET {{api.url}}")
    report = await project.run(import_file, source=source)
    await run(project, report, environment="dev")

    assert (report.environments, api.received[0].header("Word")) == (["dev", "qa"], "hunter2")
    assert "hunter2" not in all_files(project)
    assert note_with(report.notes, "SSLConfiguration")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("GET https://a.test\n\n> {%\nclient.log(1)", "a.http:3: The script that starts here has no closing"),
        ("GET https://a.test\nAccept", "a.http:2: This line is not a header"),
        ("GET https://a.test\n###\nPO", "a.http:3: This line has no method and address"),
        ('POST https://a.test\n{"a": 1}', "a.http:2: This line is not a header"),
        ("# only a comment", "holds no HTTP request"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, told):
    with pytest.raises(BrokenFileError, match=told):
        read(text, "a.http")
