"""Bruno's files, as people have them."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from sendoff.formats.bruno.scripts import MODULES, UNSUPPORTED_CALLS
from sendoff.formats.reading import read_source
from sendoff.formats.source import ImportSource
from sendoff.model.errors import BrokenFileError
from sendoff.model.settings import Limits
from sendoff.operations.areas.importing import import_file
from sendoff.operations.areas.sending import send_request
from tests.formats.bruno.shop import FILES, bru, request
from tests.support import corpus

CONFIG = {"bruno.json": '{"version": "1", "name": "Shop"}'}

IN_BRU = request(
    "Create",
    path="/orders/:id?a=1",
    method="post",
    body="multipartForm",
    auth="oauth2",
    params_query="a: 1\n~b: 2",
    params_path="id: 7",
    headers="@description('Who asks')\nX-Team: {{process.env.TEAM}}\n~X-Off: 1",
    auth_oauth2="""
        grant_type: password
        access_token_url: http://login.test
        username: ada
        credentials_placement: body
        token_placement: url
        token_query_key: at
    """,
    auth_oauth2_additional_params_access_token_req_body="audience: all",
    body_multipart__form="scan: @file(a.pdf|b.pdf) @contentType(application/pdf)",
    vars_pre__request="@number\ncount: 1.10",
    vars_post__response="orderId: res.body.id",
    **{"assert": "res.status: eq 201\n~res.body.id: isNumber"},
    script_pre__request="console.log(1);",
    settings="timeout: 500\nfollowRedirects: false",
    docs="Makes one.",
    example="""
        name: Made

        response: {
          headers: {
            Location: /7
          }

          status: {
            code: 201
            text: Created
          }

          body: {
            type: json
            content: '''
              {
                "id": 7
              }
            '''
          }
        }
    """,
).replace("additional:params:access:token:req", "additional_params:access_token_req")

IN_YAML = """\
info: { name: Create, type: http, seq: 1 }
http:
  method: POST
  url: "{{baseUrl}}/orders/:id?a=1"
  params:
    - { name: a, value: 1, type: query }
    - { name: b, value: 2, type: query, disabled: true }
    - { name: id, value: 7, type: path }
  headers:
    - { name: X-Team, value: "{{process.env.TEAM}}", description: { content: Who asks } }
    - { name: X-Off, value: 1, disabled: true }
  auth:
    type: oauth2
    flow: resource_owner_password_credentials
    accessTokenUrl: http://login.test
    resourceOwner: { username: ada }
    credentials: { placement: body }
    tokenConfig: { placement: { query: at } }
    additionalParameters: { accessTokenRequest: [{ name: audience, value: all, placement: body }] }
  body:
    type: multipart-form
    data: [{ name: scan, type: file, value: [a.pdf, b.pdf], contentType: application/pdf }]
runtime:
  variables: [{ name: count, value: { type: number, data: 1.10 } }]
  actions:
    - type: set-variable
      phase: after-response
      selector: { expression: res.body.id }
      variable: { name: orderId }
  assertions:
    - { expression: res.status, operator: eq, value: 201 }
    - { expression: res.body.id, operator: isNumber, disabled: true }
  scripts: [{ type: before-request, code: console.log(1); }]
settings: { timeout: 500, followRedirects: false }
docs: Makes one.
examples:
  - name: Made
    response:
      status: 201
      statusText: Created
      headers: [{ name: Location, value: /7 }]
      body: { type: json, data: "{\\n  \\"id\\": 7\\n}" }
"""
BUNDLED = "opencollection: 1.0.0\ninfo: { name: Shop }\nitems:\n  - " + IN_YAML.replace("\n", "\n    ")


def read(text, name="request.bru"):
    return read_source(ImportSource(name, text.encode(), Limits()))


def read_files(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return read_source(ImportSource("shop.zip", content.getvalue(), Limits()))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (IN_BRU, "create.bru"),
        ("\ufeff" + IN_BRU.replace("\n", "\r\n"), "pasted"),
        (IN_YAML, "create.yml"),
        (BUNDLED, "shop.yml"),
    ],
    ids=["bru", "bru from Windows", "YAML", "bundled"],
)
def test_each_format_gives_the_same_request(text, name):
    [leaf] = read(text, name).collections[0].children
    scan = {"name": "scan", "contentType": "application/pdf"}

    assert json.loads(json.dumps(leaf.request.as_written())) == {
        "name": "Create",
        "description": "Makes one.",
        "method": "POST",
        "url": "{{baseUrl}}/orders/:id?a=1",
        "pathParams": {"id": "7"},
        "params": [{"name": "b", "value": "2", "enabled": False}],
        "headers": [
            {"name": "X-Team", "value": "{{$env.TEAM}}", "description": "Who asks"},
            {"name": "X-Off", "value": "1", "enabled": False},
        ],
        "auth": {"type": "oauth2", "grant": "password", "tokenUrl": "http://login.test", "username": "ada"}
        | {"clientAuth": "body", "tokenParams": {"audience": "all"}, "in": "query", "name": "at"},
        "body": {"type": "multipart", "parts": [scan | {"file": "a.pdf"}, scan | {"file": "b.pdf"}]},
        "vars": {"count": "1.10"},
        "extract": {"orderId": "$.id"},
        "assertions": [
            {"type": "status", "expected": 201},
            {"type": "type", "path": "$.id", "expected": "number", "enabled": False},
        ],
        "preRequestScript": "console.log(1);",
        "settings": {"timeout": 500, "followRedirects": False},
    }
    assert [example.as_written() for example in leaf.examples] == [
        {"name": "Made", "status": 201, "statusText": "Created", "headers": {"Location": "/7"}}
        | {"body": '{\n  "id": 7\n}'}
    ]


_SOCKET_IN_BRU = bru(
    meta="name: Chat\ntype: ws",
    ws="url: ws://a\nbody: ws",
    headers="A: 1",
    body_ws="name: Hi\ntype: json\ncontent: '''\n  [{{process.env.N}}]\n'''",
)
_SOCKET_IN_YAML = """
info: {name: Chat, type: websocket}
websocket:
  url: ws://a
  headers: [{name: A, value: "1"}]
  message: [{title: Hi, message: {type: json, data: "[{{process.env.N}}]"}}]
"""


@pytest.mark.parametrize(
    ("text", "name"), [(_SOCKET_IN_BRU, "a.bru"), (_SOCKET_IN_YAML, "a.yml")], ids=["bru", "yml"]
)
def test_a_websocket_comes_in_with_its_messages_saved(text, name):
    [leaf] = read(text, name).collections[0].children
    written = leaf.request.as_written()

    assert (written["mode"], written["url"], written["headers"]) == ("websocket", "ws://a", {"A": "1"})
    assert written["savedMessages"] == ({"name": "Hi", "json": "[{{$env.N}}]"},)


def test_the_json_export_keeps_folders_and_environments():
    ping = {"type": "http", "name": "Ping", "request": {"url": "http://a.test", "auth": {"mode": "inherit"}}}
    root = {"request": {"auth": {"mode": "bearer", "bearer": {"token": "{{pin}}"}}}, "docs": "About"}
    secret = {"name": "pin", "value": "", "enabled": True, "secret": True, "type": "text"}
    export = {
        "name": "Shop",
        "version": "1",
        "items": [{"type": "folder", "name": "Inner", "root": root, "items": [ping]}],
        "environments": [{"name": "Local", "variables": [secret]}],
    }
    imported = read(json.dumps(export), "shop.json")

    [step] = imported.collections[0].steps()
    assert (step.folder, step.auth_source.docs, step.auth_source.auth.type) == ("Inner", "About", "bearer")
    assert imported.environments[0].secrets == ("pin",)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("vars {\n  host: a\n}\nvars:secret [\n  pin,\n  ~old\n]\ncolor: #fff\n", "Local.bru"),
        ("name: Local\nvariables: [{name: host, value: a}, {name: pin, secret: true}]", "local.yml"),
        (
            '{"info": {"type": "bruno-environment"}, "name": "Local",'
            '"variables": [{"name": "host", "value": "a"}, {"name": "pin", "secret": true}]}',
            "local.json",
        ),
    ],
)
def test_an_environment_is_read_by_itself(text, name):
    [environment] = read(text, name).environments

    assert environment.as_written() == {
        "name": "Local",
        "variables": {"host": "a", "pin": ""},
        "secrets": ("pin",),
    }


def test_an_environment_gets_what_it_extends():
    files = {
        "environments/Base.bru": bru(vars="a: base\nb: base") + "extends: Dev\n",
        "environments/Dev.bru": bru(vars="b: dev") + "extends: Base\n",
    }

    assert read_files(CONFIG | files).environments[1].as_written()["variables"] == {"a": "base", "b": "dev"}


def test_folders_go_first_and_all_by_seq_without_what_is_ignored():
    imported = read_files(
        {f"repo/shop/{name}": text for name, text in FILES.items()} | {"repo/shop/drafts/x.bru": "{"}
    )

    names = [step.request.name for step in imported.collections[0].steps()]
    assert names[:7] == ["Key", "None", "Inherited", "OAuth 2", "OAuth 1", "Read", "Create"]
    assert names[-2:] == ["Stays", "Never"]


def test_a_workspace_gives_each_collection_and_says_what_else_is_there():
    imported = read_files(
        {
            "workspace.yml": "info: {name: All}",
            "environments/Global.yml": "name: Global\nvariables: []",
            "collections/a/opencollection.yml": "opencollection: 1.0.0\ninfo: {name: A}",
            "collections/a/create.yml": IN_YAML,
            "collections/a/compose.yml": "services: {}",
            "collections/b/bruno.json": '{"name": "B"}',
            "openapi.yaml": "openapi: 3.1.0",
        }
    )

    assert [(it.folder.name, len(it.children)) for it in imported.collections] == [("A", 1), ("B", 0)]
    assert [it.name for it in imported.environments] == ["Global"]
    assert all(name in "".join(imported.notes) for name in ("compose.yml", "openapi.yaml"))


def test_a_shared_script_stays_in_its_folder_unless_the_order_matters():
    def scripts(shared):
        own = request("Ping", script_post__response='bru.setVar("id", 1);')
        [step] = (
            read_files(CONFIG | {"collection.bru": bru(tests=shared), "a.bru": own}).collections[0].steps()
        )
        return [item.test_script for item in step.lineage]

    assert scripts("log(1);") == ["log(1);", 'bru.setVar("id", 1);']
    assert scripts('bru.getVar("id");') == ["", 'bru.setVar("id", 1);\n\nbru.getVar("id");']


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (bru(meta="name: Call\ntype: grpc", grpc="protoPath: a.proto"), "under protos, for: Call"),
        (request("A", auth="wsse", auth_wsse="username: a"), "cannot send with wsse auth"),
        (request("A", auth="oauth2", auth_oauth2="grant_type: implicit"), "with oauth2-implicit auth"),
        (
            request("A", tests='await bru.runRequest("b");'),
            "lacks bru.runRequest, so a script will fail in: A",
        ),
        (request("A", tests='require("./lib.js")'), 'lacks require("./lib.js")'),
        (request("A", path="/{{?Order id}}"), "given a value before a send: Order id"),
        (request("A", path="/{{nowhere}}"), "stops the send: baseUrl, nowhere"),
        (request("A", params_query="a: 1"), "not in the URL"),
        (request("A", novel="a: 1"), 'The block "novel" is not known'),
        (request("A", body="json", body_json="{} // none"), "without its comments"),
    ],
    ids=lambda it: it if "\n" not in it else "",
)
def test_what_does_not_carry_over_gets_a_note(text, said):
    assert said in "\n".join(read(text).notes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (request("A")[:-4], 'a.bru:7: The block "get" is never closed.'),
        (bru(meta="name: A"), "a.bru: It has no block with a method and a URL"),
        (request("A", headers="A: 1\nB"), "a.bru:15: Expected `name: value`."),
        (request("A", headers="A: '''\n  1"), "a.bru:14: A value that starts with ''' is never closed."),
        (request("A") + "<<<<<<< HEAD\n", "a.bru:12: Expected a block"),
    ],
    ids=["cut in a block", "cut after one", "no colon", "open value", "conflict"],
)
def test_a_broken_file_is_refused_with_its_place(text, said):
    with pytest.raises(BrokenFileError) as raised:
        read_files(CONFIG | {"a.bru": text})

    assert said in str(raised.value)


async def test_no_credential_reaches_a_file(project):
    proxy = {"hostname": "proxy.test", "port": 80, "auth": {"username": "ada", "password": "leak-1-proxy"}}
    files = {
        "bruno.json": json.dumps({"name": "Shop", "proxy": {"inherit": False, "config": proxy}}),
        "a.bru": request("A", auth="wsse", auth_wsse="username: a\npassword: leak-2-wsse"),
        "b.bru": request("B", auth="awsv4", auth_awsv4="accessKeyId: a\nsecretAccessKey: leak-3-aws"),
        "c.bru": request("C", auth="akamai-edgegrid", auth_akamai__edgegrid="clientToken: leak-4-edge"),
    }
    Path("shop").mkdir()
    for name, text in files.items():
        Path("shop", name).write_text(text)

    await project.run(import_file, source="shop/bruno.json")

    saved = "".join(file.read_text() for file in project.root.rglob("*.yaml"))
    assert "http://ada:{{proxyPassword}}@proxy.test:80" in saved
    assert "type: wsse" in saved
    assert "leak" not in saved


async def test_auth_beats_an_inherited_authorization_header(project, api):
    Path("shop").mkdir()
    Path("shop/collection.bru").write_text(
        bru(headers="Authorization: {{baseUrl}}", vars_pre__request=f"baseUrl: {api.url}")
    )
    Path("shop/a.bru").write_text(request("A", auth="bearer", auth_bearer="token: {{$guid}}"))
    await project.run(import_file, source="shop")

    await project.run(send_request, request="A")

    assert api.received[0].header("Authorization").startswith("Bearer ")


async def test_the_notes_know_what_the_runtime_lacks(project, api):
    calls = (f"test('{call}', () => expect({call}).to.throw('{call} is not'));" for call in UNSUPPORTED_CALLS)
    modules = (f"test('{name}', () => expect(require('{name}')).to.exist);" for name in MODULES)
    project.write({"collections/c/a.yaml": {"url": api.url, "testScript": "\n".join((*calls, *modules))}})

    sent = await project.run(send_request, request="a")

    assert [it.name for it in sent.checks if it.passed] == [*UNSUPPORTED_CALLS, *MODULES]


@pytest.mark.parametrize("name", ["testbench", "yml-collection", "oauth1-yml"])
async def test_brunos_own_collections_are_imported_whole(project, name):
    expected = json.loads((corpus("bruno") / "expected.json").read_text())[name]

    report = await project.run(import_file, source=str(corpus("bruno") / name))

    assert (report.requests, len(report.environments)) == (expected["requests"], expected["environments"])
