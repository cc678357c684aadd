import pytest

from sendoff.operations.areas.running import run_from_terminal
from tests.engine.sending import failure, send, set_user_settings


def text(template: str) -> dict[str, str]:
    return {"type": "text", "text": template}


@pytest.mark.parametrize(
    ("template", "sent"),
    [
        ("{{greeting}}", "Hello, Ada!"),
        ("{{ name }}{{name}}", "AdaAda"),
        ("{{host_{{region}}}}", "eu.shop.test"),
        ("{{first name}}|{{empty}}|", "Zoë||"),
        ("{{{name}}} {name} {{}} {{name", "{Ada} {name} {{}} {{name"),
        ("{{$openBraces}}name}}", "{{name}}"),
    ],
)
async def test_variables_nest_and_other_braces_are_left_alone(project, api, template, sent):
    variables = {
        "greeting": "Hello, {{who}}!",
        "who": "{{name}}",
        "name": "Ada",
        "region": "eu",
        "host_eu": "{{region}}.shop.test",
        "first name": "Zoë",
        "empty": "",
    }

    await send(project, api.url, body=text(template), vars=variables)

    assert api.received[0].body.decode() == sent


async def test_an_unresolved_variable_stops_the_send_and_names_the_scopes(project, api):
    project.write({"environments/local.yaml": {"name": "Local", "variables": {"orderId": "1"}}})

    problem = await failure(send(project, api.url + "/{{orderID}}", environment="Local"))

    assert problem.message == (
        "{{orderID}} is not defined. Searched: runtime, current values, request, "
        'environment "Local", collection, workspace, global.'
    )
    assert problem.hint.startswith("Did you mean {{orderId}}?")
    assert api.received == []


@pytest.mark.parametrize(
    "keys",
    [
        {"params": {"a": "{{gone}}"}},
        {"headers": {"{{gone}}": "a"}},
        {"cookies": {"a": "{{gone}}"}},
        {"json": {"a": ["{{gone}}"]}},
        {"body": {"type": "form", "fields": {"a": "{{gone}}"}}},
        {"auth": {"type": "bearer", "token": "{{gone}}"}},
        {"body": "{{outer}}", "vars": {"outer": "{{gone}}"}},
        {"body": "{{gone}}", "vars": [{"name": "gone", "value": "1", "enabled": False}]},
    ],
)
async def test_it_does_so_wherever_the_variable_is(project, api, keys):
    problem = await failure(send(project, api.url, **keys))

    assert problem.message.startswith("{{gone}} is not defined.")
    assert api.received == []


async def test_what_is_turned_off_or_unused_need_not_resolve(project, api):
    off = [{"name": "a", "value": "{{gone}}", "enabled": False}]

    exchange = await send(project, api.url, params=off, headers=off, cookies=off, vars={"a": "{{a}}"})

    assert exchange["status"] == 200


@pytest.mark.parametrize(
    ("variables", "cycle"),
    [
        ({"a": "x{{a}}"}, "a → a"),
        ({"a": "{{b}}", "b": "{{c}}", "c": "{{b}}"}, "b → c → b"),
        ({"a": "{{x_{{a}}}}"}, "a → a"),
    ],
)
async def test_a_cycle_is_spelt_out(project, api, variables, cycle):
    problem = await failure(send(project, api.url, body="{{a}}", vars=variables))

    assert problem.message == f"Variables refer to each other: {cycle}."


@pytest.mark.parametrize(("uses", "depth", "limit"), [(1, 300, "nesting"), (10, 12, "variableBytes")])
async def test_variables_cannot_nest_or_multiply_without_end(project, api, home, uses, depth, limit):
    set_user_settings(home, limits={"variableBytes": 500_000})
    variables = {f"v{level}": f"{{{{v{level + 1}}}}}" * uses for level in range(depth)} | {f"v{depth}": ""}

    problem = await failure(send(project, api.url, body="{{v0}}", vars=variables))

    assert f"limits.{limit}" in problem.hint


async def test_a_postman_file_sends_an_unknown_variable_as_typed_and_warns(project, api):
    request = {
        "method": "POST",
        "url": api.url + "/?q={{gone}}",
        "header": [{"key": "X-Note", "value": "{{gone}} {{known}}"}],
        "body": {"mode": "raw", "raw": "{{ other }}"},
    }
    collection = {
        "info": {
            "name": "Old",
            "schema": "https://schema.getpostman.com/json/collection/v2.1.0/collection.json",
        },
        "variable": [{"key": "known", "value": "1"}],
        "item": [{"name": "One", "request": request}],
    }
    project.write({"old.json": collection})

    run = await project.run(run_from_terminal, collection_source=project.root / "old.json")

    seen = api.received[0]
    assert (seen.target, seen.header("X-Note"), seen.body) == ("/?q={{gone}}", "{{gone}} 1", b"{{ other }}")
    assert {
        "{{gone}} is not defined, and was left as typed.",
        "{{other}} is not defined, and was left as typed.",
    } <= set(run.warnings)
