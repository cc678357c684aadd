import pytest

from tests.formats.exports import collection, item, pairs, read

BODY = {"mode": "raw", "raw": "text"}


def requests_of(imported):
    return [step.request.replace(id="") for step in imported.collections[0].steps()]


def test_folders_keep_their_order_variables_and_docs():
    orders = {"name": "Orders", "description": {"content": "Docs"}, "item": [item("B"), {"item": []}]}

    [shop] = read({"collection": collection(orders, item("A"), variable=pairs(port=8080))}).collections

    assert [(step.folder, step.request.name) for step in shop.steps()] == [("Orders", "B"), ("", "A")]
    assert [folder.name for folder in shop.folders()] == ["Orders", "Untitled folder"]
    assert shop.folder.as_written() == {
        "name": "Shop",
        "variables": {"port": "8080"},
        "settings": {"keepMethodOnRedirect": False, "refererOnRedirect": True},
    }
    assert shop.children[0].folder.docs == "Docs"


def test_scripts_are_kept_and_noted():
    events = [
        {"listen": "prerequest", "script": {"exec": ["one();", "", "\ttwo();"]}},
        {"listen": "test", "script": {"exec": "three();"}},
        {"listen": "test", "script": {"exec": "off();"}, "disabled": True},
    ]

    imported = read(
        collection(item() | {"event": events}, event=[{"listen": "test", "script": {"exec": [""]}}])
    )

    [request] = requests_of(imported)
    assert (request.pre_request_script, request.test_script) == ("one();\n\n\ttwo();", "three();")
    assert [note.rpartition(": ")[2] for note in imported.notes] == ["Ping."]


def test_a_lone_event_need_not_be_in_a_list():
    export = collection(item() | {"event": {"listen": "test", "script": {"exec": "one();"}}})
    assert requests_of(read(export))[0].test_script == "one();"


def test_an_example_keeps_its_response_and_its_request():
    response = {"name": "Gone", "code": 410, "header": pairs(A="1"), "body": "x", "originalRequest": "a.test"}

    [leaf] = read(collection(item() | {"response": [response]})).collections[0].children

    assert [example.as_written() for example in leaf.examples] == [
        {"name": "Gone", "status": 410, "headers": {"A": "1"}, "body": "x", "request": {"url": "a.test"}}
    ]


def test_a_get_has_a_body_only_where_postman_would_send_it():
    unpruned = {"item": [item("Sent", body=BODY)], "protocolProfileBehavior": {"disableBodyPruning": True}}

    imported = read(collection(item("Pruned", body=BODY), unpruned))

    assert [request.settings.prune_body for request in requests_of(imported)] == [True, None]
    assert imported.notes[0].endswith("not sent in: Pruned.")


def test_inherited_auth_turns_off_a_typed_authorization_header():
    typed = pairs(Authorization="{{other}}")
    export = collection(
        item(header=typed),
        item(header=typed, auth={"type": "noauth"}),
        auth={"type": "bearer", "bearer": pairs(token="{{token}}")},
    )
    assert [request.headers[0].enabled for request in requests_of(read(export))] == [False, True]


def test_settings_carry_over():
    behaviour = {"followRedirects": False, "maxRedirects": 2, "strictSSL": False, "disableCookies": True}

    [request] = requests_of(read(collection(item() | {"protocolProfileBehavior": behaviour})))

    expected = {"followRedirects": False, "maxRedirects": 2, "verifyTls": False, "useCookies": False}
    assert request.settings.as_written() == expected


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (item(auth={"type": "edgegrid"}), "cannot send with edgegrid auth"),
        (item(method="PUT", body={"mode": "file", "file": {"src": "/a.png"}}), "Files to upload"),
        (item() | {"protocolProfileBehavior": {"disableUrlEncoding": True}}, "disableUrlEncoding"),
    ],
)
def test_what_does_not_carry_over_is_noted_once(source, told):
    [note] = read(collection(*(source | {"name": f"Ping {number}"} for number in range(1, 23)))).notes
    assert told in note
    assert note.endswith("Ping 20 and 2 more.")
