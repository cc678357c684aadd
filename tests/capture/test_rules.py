"""Which rules are accepted, from whom, and what they match."""

from dataclasses import replace
from typing import get_args

import pytest

from sendoff.capture.directing import Director
from sendoff.capture.rulebook import KeptRule
from sendoff.cli.commands import capture_rules as command
from sendoff.model.capture import Captured, Colour, Line, Program
from sendoff.model.capture_rules import PRESETS, Action, Preset, Rule
from sendoff.model.errors import ConsentRequiredError, RefusedError, UsageError
from tests.support.project import AGENT

ORDER = Captured(
    id="c1", source="capture", time="", method="GET", url="https://api.shop.example:8443/orders/7?a[]=1",
    status=404, duration_ms=250, program=Program(name="curl", pid=1),
)  # fmt: skip


@pytest.mark.parametrize(
    ("scope", "is_matched"),
    [
        ({"host": "*.SHOP.example"}, True),
        ({"host": "api.shop.example:8443"}, True),
        ({"host": "shop.example"}, False),
        ({"url": "/orders/*?a[]="}, True),
        ({"url": "/orders/??a"}, False),
        ({"method": "get", "program": "cu*"}, True),
        ({"method": "POST", "program": "curl"}, False),
        ({"when": "status >= 404"}, True),
        ({"when": "status > 404"}, False),
        ({"when": "status = 401|404"}, True),
        ({"when": "status = 4xx"}, True),
        ({"when": "status != 4XX|5xx"}, False),
        ({"when": "Duration<300"}, True),
        ({"when": "size = 0"}, True),
        ({"when": "url !~ orders"}, False),
    ],
)
def test_what_a_rule_matches(scope, is_matched):
    assert Rule(action="hide", **scope).matches(Line.of(ORDER)) is is_matched


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"action": "modify"}, "something to change"),
        ({"action": "hide", "status": 500}, "no use for status"),
        ({"action": "redirect", "to": "localhost"}, "to is like"),
        ({"action": "redirect", "to": "http://a.example/?x="}, "to is like"),
        ({"action": "fail", "host": "https://shop.example/"}, "no scheme or path"),
        ({"action": "answer", "status": 204, "body": "{}"}, "cannot have a body"),
        ({"action": "answer", "when": "status = 500"}, "too late"),
        ({"action": "hide", "when": "url > 3"}, "with a number"),
        ({"action": "hide", "when": "body ~ x"}, "a condition is like"),
        ({"action": "answer", "headers": {"A": "b\r\nC: d"}}, "one line"),
        ({"action": "answer", "headers": {"Content-Length": "1"}}, "follows from the body"),
    ],
)
async def test_a_rule_that_makes_no_sense_is_refused_with_the_cause(project, rule, cause):
    with pytest.raises(UsageError, match=cause):
        await project.call("debugger_rules", action="add", rule=rule)


@pytest.mark.parametrize(
    "rule",
    [
        {"action": "modify", "requestHeaders": {"HOST": "other.example"}},
        {"action": "modify", "requestHeaders": {"X-Forwarded-Host": "other.example"}},
        {"action": "modify", "requestHeaders": {"Range": "bytes=10-14"}},
        {"action": "modify", "status": 307},
        {"action": "answer", "status": 307, "headers": {"Location": "https://other.example/"}},
        {"action": "answer", "status": 307, "headers": {"location": "/\\other.example"}},
        {"action": "answer", "headers": {"Link": "<//other.example/next>; rel=next"}},
        {"action": "answer", "status": 401, "headers": {"WWW-Authenticate": "Bearer realm=x"}},
        {"action": "answer", "body": '{"next": "https:\\/\\/other.example/2"}'},
    ],
)
async def test_only_a_person_may_point_a_program_at_another_origin(project, rule):
    with pytest.raises(RefusedError, match="An agent's rule may not"):
        await project.call("debugger_rules", AGENT, action="add", rule=rule)

    assert len((await project.call("debugger_rules", action="add", rule=rule))["rules"]) == 1


async def test_an_agent_neither_reads_nor_turns_on_a_persons_credential(project):
    rule = {"action": "modify", "name": "Sign in", "requestHeaders": {"Authorization": "Bearer typed-1"}}
    with pytest.raises(RefusedError, match="every server would be sent it"):
        await project.call("debugger_rules", action="add", rule=rule)
    await project.call("debugger_rules", action="add", rule=rule | {"host": "shop.example"})

    [shown] = (await project.call("debugger_rules", AGENT, action="disable", id="sign in"))["rules"]

    assert shown["rule"]["requestHeaders"] == {"Authorization": "Bearer ***"}
    with pytest.raises(RefusedError, match="Only a person"):
        await project.call("debugger_rules", AGENT, action="enable", id=shown["id"])
    with pytest.raises(ConsentRequiredError):
        await project.call("debugger_rules", AGENT, action="clear")
    assert not [
        file for file in project.root.rglob("*") if file.is_file() and b"typed-1" in file.read_bytes()
    ]


@pytest.mark.parametrize(
    "choice", [{"id": "Shield"}, {"host": "shop.example"}, {"preset": "errors"}, {"rule": {"action": "fail"}}]
)
async def test_clearing_some_rules_is_refused_since_all_would_go(project, choice):
    before = await project.call("debugger_rules", action="add", rule={"action": "fail", "name": "Shield"})

    with pytest.raises(UsageError, match="Nothing was removed"):
        await project.call("debugger_rules", AGENT, action="clear", confirm=True, **choice)

    assert await project.call("debugger_rules") == before


@pytest.mark.parametrize("action", ["disable", "remove", "replace", "clear"])
async def test_an_agent_needs_the_flags_to_lift_a_rule_from_production(project, action):
    live = {"name": "Live", "production": True, "variables": {"baseUrl": "https://live.example"}}
    project.write({"environments/live.yaml": live})
    for name, host in (("Shield", "live.example"), ("Other", "staging.example")):
        await project.call(
            "debugger_rules", action="add", rule={"action": "fail", "name": name, "host": host}
        )
    which = {} if action == "clear" else {"id": "Shield", "preset": "errors"}
    change = which | {"action": action, "confirm": True, "allow_production": True}

    await project.call("debugger_rules", AGENT, action="disable", id="Other")
    with pytest.raises(RefusedError, match="applies to production"):
        await project.call("debugger_rules", AGENT, **change)
    left = await project.call("debugger_rules", replace(AGENT, production_unlocked=True), **change)

    assert not [it for it in left["rules"] if it["enabled"] and it["rule"].get("name") == "Shield"]


async def test_a_secret_is_not_written_into_a_rule(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_WORD", "swordfish")

    with pytest.raises(RefusedError, match="value of a secret"):
        await project.call("debugger_rules", action="add", rule={"action": "answer", "body": "swordfish"})


def test_an_agents_rules_keep_away_from_production_and_from_added_credentials():
    def direct(production: str, *rules: KeptRule):
        return Director(ORDER, ORDER, {production}).direct(list(rules))[0]

    redirect = Rule(action="redirect", to="https://live.example")
    agents = KeptRule(id="a", rule=redirect, author="agent", reaches_production=False)
    signing = KeptRule(id="p", rule=Rule(action="modify", request_headers={"X-Odd": "typed"}))

    assert direct("", agents).url == "https://live.example/orders/7?a[]=1"
    assert direct("https://api.shop.example:8443", agents).note.rules == []
    assert direct("https://live.example", agents).status == 403
    assert direct("", agents, signing).status == 403


async def test_an_agent_can_add_every_preset_and_the_command_offers_all_the_choices(project):
    for preset in PRESETS:
        await project.call("debugger_rules", AGENT, action="add", preset=preset)

    assert tuple(map(get_args, (Action, Preset, Colour))) == (
        command.ACTIONS,
        command.PRESETS,
        command.COLOURS,
    )
