import json

import pytest

from sendoff.model.errors import ConsentRequiredError, LimitError, RefusedError, UsageError
from sendoff.operations.areas.secrets import set_secret
from sendoff.operations.areas.trust import list_scripts, trust_scripts
from tests.support.files import tracked_files
from tests.support.project import AGENT, PERSON

ORDERS = """
    # Asked for by billing
    name: List v1
    url: "{{baseUrl}}/v1/orders?a=1.5" # the old one
    headers:
      X-v1-Mode: plain # see the wiki
    json: { v1: [v1, 1.10] }
    testScript: pm.test("v1", () => {})
"""
HIDING = {
    "url": "http://user:zq-url@shop.test/?token=zq-query&note=zq-keyring",
    "headers": {"Authorization": "Bearer zq-header", "Cookie": "visit=zq-cookie"},
    "cookies": {"plain": "zq-jar"},
    "auth": {"type": "apikey", "name": "K", "value": "zq-key"},
    "json": {"password": ["zq-json"], "secret": 12345678, "note": "ghp_zq" + "a" * 30},
    "assertions": [{"type": "jwt", "key": "zq-signing"}],
    "vars": {"region": "zq-variable"},
    "testScript": 'pm.globals.set("token", "zq-script")',
}


@pytest.fixture(autouse=True)
def _shop(project, api):
    manifest = {"format": 1, "id": "test", "variables": {"baseUrl": api.url}}
    project.write({"workspace.json": manifest, "collections/shop/orders.yaml": ORDERS})


async def find(project, text, replace="x", caller=AGENT, **more):
    return await project.call(
        "replace_in_collection", caller, collection="shop", find=text, replace=replace, **more
    )


async def apply(project, text, replace, caller=AGENT, **more):
    return await find(project, text, replace, caller, apply=True, confirm=True, **more)


async def test_a_script_that_would_jump_to_a_name_that_is_gone_is_warned_of(project):
    jump = 'pm.execution.setNextRequest("Old step")'
    project.write(
        {
            "collections/shop/first.yaml": {"name": "First", "url": "a", "testScript": jump},
            "collections/shop/inner/step.yaml": {"name": "Old step", "url": "a"},
        }
    )
    warning = 'A script of "First" still passes "Old step" to setNextRequest.'

    assert (await find(project, "Old"))["warnings"] == []
    assert (await find(project, "Old", parts=["name"]))["warnings"] == [warning]
    assert (await apply(project, "Old", "New", folder="inner"))["warnings"] == [warning]


async def test_an_empty_argument_is_called_that(project):
    with pytest.raises(UsageError, match='The argument "find" is empty'):
        await find(project, "")


async def test_every_match_changes_and_nothing_else_does(project, api):
    await project.call("send_request", collection="shop", request="List v1")
    file = project.root / "collections/shop/orders.yaml"
    file.write_bytes(before := file.read_bytes().replace(b"\n", b"\r\n"))

    preview = await find(project, "v1", "v2")
    with pytest.raises(ConsentRequiredError, match="replace 6 occurrences in 1 file") as refusal:
        await find(project, "v1", "v2", apply=True)
    assert (refusal.value.preview, file.read_bytes()) == (preview, before)
    assert [it["field"] for it in preview["matches"]] == [
        "name",
        "URL",
        "header",
        "body",
        "body v1",
        "test script",
    ]

    assert (await apply(project, "v1", "v2"))["applied"]
    assert file.read_bytes() == before.replace(b"v1", b"v2")
    await project.call("send_request", collection="shop", request="List v2")
    assert [seen.path for seen in api.received] == ["/v1/orders", "/v2/orders"]


async def test_text_is_text_unless_a_regular_expression_is_asked_for(project):
    assert (await find(project, "v.", caller=PERSON))["total"] == 0
    assert (await find(project, "V1", match_case=False, parts=["url"]))["total"] == 1
    assert (await find(project, "order", whole_word=True))["total"] == 0

    await apply(project, "?a=1.5", r"?a=\1&$0")
    await apply(project, r"/(v\d)/(\w+)", r"/\2/\1", regex=True)

    request = await project.call("get_request", collection="shop", request="orders")
    assert request["url"] == r"{{baseUrl}}/orders/v1?a=\1&$0"
    for text, replace in (("(", ""), ("v1", r"\3"), ("v1", "\\")):
        with pytest.raises(UsageError, match="not valid"):
            await find(project, text, replace, regex=True)


async def test_a_number_in_a_body_is_found_as_it_is_written(project):
    await apply(project, "1.10", "2.50")
    assert "[v1, 2.50]" in project.read("collections/shop/orders.yaml")

    await apply(project, "2.50", "{{price}}")
    assert '[v1, "{{price}}"]' in project.read("collections/shop/orders.yaml")


async def test_a_search_has_limits(project, home):
    project.write({"collections/shop/slow.yaml": {"url": "a" * 60 + "!"}})
    (home / "settings.yaml").write_text("limits: {regexSeconds: 0.05, matches: 50}")

    with pytest.raises(LimitError, match="regexSeconds"):
        await find(project, r"(a|aa)+$", regex=True)
    with pytest.raises(LimitError, match="matches"):
        await find(project, "a")


async def test_only_chosen_matches_change_and_only_while_they_are_as_previewed(project):
    ids = [match["id"] for match in (await find(project, "v1", "v2"))["matches"]]
    await apply(project, "v1", "v2", only=ids[1:2])
    after = project.read("collections/shop/orders.yaml")

    with pytest.raises(UsageError, match="no longer as the preview"):
        await apply(project, "v1", "v2", only=ids)

    assert (after.count("v2"), project.read("collections/shop/orders.yaml")) == (1, after)


@pytest.mark.parametrize(
    ("other", "text", "replace", "message"),
    [
        ("url: [", "v1", "v2", "cannot be read"),
        ("url: v1\njson: {v1: 1, v2: 2}", "v1", "v2", '"v2" twice'),
        ("name: v1\nurl: h", "v1", "", "no name"),
    ],
)
async def test_one_file_that_cannot_change_stops_them_all(project, other, text, replace, message):
    project.write({"collections/shop/other.yaml": other})
    before = tracked_files(project.root)

    with pytest.raises(UsageError, match=message):
        await apply(project, text, replace, PERSON)

    assert tracked_files(project.root) == before


async def test_logins_and_presets_follow_a_new_name(project):
    login = {"url": "h/v1", "auth": {"type": "login", "request": "List v1", "tokenFrom": "$.v1"}}
    preset = {"collection": "shop", "requests": ["List v1"]}
    project.write({"collections/shop/other.yaml": login, "presets/p.yaml": preset})

    await apply(project, "v1", "v2")

    auth = json.loads(project.read("collections/shop/other.yaml"))["auth"]
    assert auth == {"type": "login", "request": "List v2", "tokenFrom": "$.v2"}
    assert "List v1" not in project.read("presets/p.yaml")


@pytest.mark.parametrize("pattern", ["zq", "Bearer (?=z)", r"(?<=d)\b(?<=zq-\w+)", r"token=[^&]{8}", r"\*"])
async def test_an_agent_cannot_spell_out_a_masked_value(project, pattern):
    project.write({"collections/shop/hiding.yaml": HIDING})
    await project.run(set_secret, name="note", value="zq-keyring")

    assert (await find(project, pattern, regex=True))["total"] == 0
    everything = await find(project, r"(?=(.*))\w\b", r"\1", regex=True, response_format="detailed")
    assert everything["total"] > 20
    assert "zq" not in json.dumps(everything)


@pytest.mark.parametrize(
    ("text", "replace"),
    [
        ("Authorization", "X-Note"),
        ("password", "word"),
        ("secret", "number"),
        ("token=", "t="),
        ("Bearer ", "{{a}}"),
        ("user:", ""),
        ("/v1/orders?", "/?password=typed-in&"),
    ],
)
async def test_an_agent_cannot_unmask_or_type_a_credential(project, text, replace):
    project.write({"collections/shop/hiding.yaml": HIDING})
    before = tracked_files(project.root)

    assert "cannot be applied" in (await find(project, text, replace))["warnings"][0]
    with pytest.raises(RefusedError, match="credential"):
        await apply(project, text, replace)

    assert tracked_files(project.root) == before


async def test_text_beside_a_mask_is_replaced_in_its_own_place(project):
    project.write({"collections/shop/hiding.yaml": HIDING})

    await apply(project, "note=", "remark=")
    found = await apply(project, "zq-header", "{{token}}", PERSON)

    assert found["matches"][0]["excerpt"] == {"text": "Bearer ***", "start": 7, "end": 10}
    stored = json.loads(project.read("collections/shop/hiding.yaml"))
    assert stored["url"] == HIDING["url"].replace("note=", "remark=")
    assert stored["headers"]["Authorization"] == "Bearer {{token}}"


@pytest.mark.parametrize("caller", [PERSON, AGENT])
async def test_only_a_persons_replacement_keeps_a_script_trusted(project, caller):
    await project.run(trust_scripts, fingerprints=[(await project.run(list_scripts)).scripts[0].fingerprint])

    await apply(project, "v1", "v2", caller)

    assert (await project.run(list_scripts)).scripts[0].is_trusted == (caller is PERSON)


async def test_a_new_host_gets_no_secret(project, start_api):
    elsewhere = start_api()
    project.write({"collections/shop/orders.yaml": {"url": "{{baseUrl}}/{{apiKey}}"}})
    await project.run(set_secret, name="apiKey", value="from-the-keyring")

    await apply(project, "{{baseUrl}}", elsewhere.url)

    with pytest.raises(RefusedError, match="not allowed to go"):
        await project.call("send_request", AGENT, collection="shop", request="orders")
