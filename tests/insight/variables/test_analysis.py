import json

import pytest

from sendoff.model.errors import NotFoundError
from tests.support.project import AGENT, PERSON


async def usages(shop, name, caller=AGENT):
    found = await shop.call("variable_usages", caller, name=name)
    return [(it["use"], it["item"], it["field"]) for it in found["items"]]


async def flow(shop):
    found = await shop.call("variable_flow", AGENT, collection="Shop")
    return found, {it["name"]: it["flag"] for it in found["items"] if "flag" in it}


async def test_usages_say_where_a_variable_is_defined_set_and_read(shop):
    assert await usages(shop, "{{userId}}") == [
        ("defines", "Local", "current value"),
        ("sets", "Shop / Log in", "extract"),
        ("reads", "Shop / Profile", "URL"),
        ("reads", "Shop / Profile", "test script"),
    ]
    with pytest.raises(NotFoundError, match="userID") as refusal:
        await usages(shop, "userID")
    assert refusal.value.problem.hint == 'Did you mean "userId"?'


async def test_the_columns_of_an_evaluations_cases_define_variables(project):
    prompts = [{"name": "plain", "prompt": "{{question}} {{policy}}"}]
    project.write(
        {
            "evaluations/listed.yaml": {"prompts": prompts, "cases": [{"question": "Why?"}]},
            "evaluations/from-file.yaml": {"dataset": "cases/policies.csv"},
            "evaluations/broken.yaml": "caess: []",
            "cases/policies.csv": "policy\nNo returns\n",
        }
    )

    assert ("defines", "evaluations/listed.yaml", "column") in await usages(project, "question")
    assert ("defines", "cases/policies.csv", "column") in await usages(project, "policy")


async def test_every_kind_of_field_is_walked(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_X", "from-the-process")
    x, login = "{{x}}", {"type": "login", "request": "x", "variables": {"x": "1"}}
    senders = {"x": {"variables": {"user": x}}}
    request = {"url": "h/{{a_{{x}}}}", "pathParams": {"id": x}, "params": {x: "1"}, "cookies": {"c": x}}
    request |= {"headers": [{"name": "H", "value": x, "enabled": False}], "json": {x: [{"deep": x}]}}
    request |= {"assertions": [{"type": "equals", "expected": x}], "settings": {"proxy": x}, "description": x}
    project.write(
        {
            "workspace.json": {"format": 1, "authProviders": {"x": {"auth": login, "senders": senders}}},
            "collections/a/r.yaml": request,
            "collections/a/s.yaml": {
                "url": "h",
                "body": {"type": "multipart", "parts": [{"name": "f", "file": x}]},
            },
            "collections/a/t.yaml": {"url": "h", "vars": {"code": "() => pm.globals.get('x')"}},
            "datasets/rows.csv": "\ufeffx;y\r\n1;2\r\n",
            "elsewhere/rows.json": '[{"x": 1}]',
            "presets/p.yaml": {"collection": "a", "data": "elsewhere/rows.json"},
        }
    )

    assert [f"{use} {field}" for use, _, field in await usages(project, "x")] == [
        "defines variable of the process",
        "defines column",
        "defines column",
        "defines auth provider",
        "reads auth provider user",
        "quotes docs",
        "reads URL",
        "reads path variable id",
        "reads parameter",
        "reads header H (off)",
        "reads cookie c",
        "reads body",
        "reads body deep",
        "reads check expected",
        "reads setting proxy",
        "reads body",
        "reads variable code",
    ]


async def test_usages_show_an_agent_no_value_and_nobody_a_credential(shop):
    body = '{"password": "' + "typed-in-" * 20 + '", "v": "{{version}}"}'
    shop.write({"collections/shop/3.yaml": {"url": "h", "body": body, "vars": {"a": "private {{version}}"}}})

    for_agent, for_person = [
        json.dumps(await shop.call("variable_usages", it, name="version")) for it in (AGENT, PERSON)
    ]

    assert "private" not in for_agent
    assert "private {{version}}" in for_person
    assert "typed-in" not in for_agent + for_person


async def test_what_only_an_unused_variable_reads_is_unused_too(shop):
    assert (await shop.call("unused_variables", AGENT))["verdict"] == "CLEAN"
    shop.write(
        {
            "environments/old.yaml": {
                "variables": {"a": "{{b}}", "b": "{{a}}", "url_eu": ""},
                "secrets": ["key"],
            },
            "collections/shop/3.yaml": {"url": "{{url_{{region}}}}", "description": "Was {{key}}."},
        }
    )

    found = await shop.call("unused_variables", AGENT)

    assert found["verdict"] == "FINDINGS"
    assert [(it["name"], it["field"], it.get("doubt")) for it in found["items"]] == [
        ("a", "variable", None),
        ("b", "variable", None),
        ("url_eu", "variable", "the URL of Shop / 3"),
        ("key", "secret", None),
    ]


async def test_nothing_is_clean_while_a_file_cannot_be_read(shop):
    shop.write({"collections/shop/3.yaml": "url: ["})

    for tool in ("unused_variables", "variable_flow", "collection_tidy", "security_review"):
        found = await shop.call(tool, AGENT, collection="Shop")
        assert (found["verdict"], "3.yaml" in found["reason"]) == ("UNVERIFIABLE", True)


async def test_the_flow_follows_inherited_auth_and_nested_variables(shop):
    found, flags = await flow(shop)

    assert (found["verdict"], flags) == ("CLEAN", {})
    accounts = {it["name"]: it for it in found["items"]}
    assert [(it["step"], it["field"]) for it in accounts["accessToken"]["setBy"]] == [(1, "extract")]
    assert [(it["step"], it["field"]) for it in accounts["accessToken"]["usedBy"]] == [
        (2, "auth token of Shop")
    ]
    assert accounts["baseUrl"]["definedIn"] == ['environment "Local"']
    assert len(accounts["baseUrl"]["usedBy"]) == 2


async def test_the_flow_flags_what_a_fresh_run_would_stop_at(shop):
    early = {
        "url": "{{root}}/{{userId}}/{{lang}}",
        "auth": {"type": "none"},
        "extract": {"spare": "$.method"},
    }
    shop.write({"collections/shop/0-early.yaml": early})

    found, flags = await flow(shop)

    assert flags == {"userId": "used_before_set", "lang": "never_set", "spare": "unused"}
    assert found["items"][0]["note"] == '"0-early" reads it before "Log in" sets it.'


async def test_the_flow_allows_for_scripts_logins_and_data(shop):
    script = 'if (!pm.globals.get("nonce")) pm.globals.set("nonce", 1); pm.globals.has("optional")'
    login = {"type": "login", "request": "Log in", "variables": {"password": "{{sku}}"}}
    first = {"url": "{{root}}/{{nonce}}/{{userId}}/{{sku}}", "preRequestScript": script, "auth": login}
    shop.write({"collections/shop/0-first.yaml": first, "datasets/rows.csv": "sku\n1\n"})

    assert (await flow(shop))[0]["verdict"] == "CLEAN"

    computed = {"url": "{{root}}/{{item_1}}", "preRequestScript": 'pm.globals.set("item_" + n, 1)'}
    shop.write({"collections/shop/3.yaml": computed})
    found, flags = await flow(shop)
    assert (found["verdict"], flags) == ("UNVERIFIABLE", {})
