"""Real clients against the real window."""

import socket

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from sendoff.gui.actions import Command
from sendoff.gui.agents.wording import visible, wording_of
from sendoff.model.access import server_url
from sendoff.model.approval import Card, Connection, Sending
from tests.support.agents import ERAS, User, Wire, sdk_client
from tests.support.api import Reply
from tests.support.process import sendoff

ORDER = {"method": "POST", "url": "{{baseUrl}}/orders", "body": '{"sku": "A-1"}'}


@pytest.mark.parametrize("era", ERAS)
def test_a_send_is_allowed_then_denied_then_left_unanswered(scene, shop, api, home, era):
    person = scene.open(shop, serves=True)
    agent = scene.connect_over_http(era)

    allowed = agent.begin("send_request", **ORDER)
    for text in ("Claude Code wants to send a request", f"{api.url}/orders", '{"sku": "A-1"}'):
        person.sees(text)
    assert api.received == []
    scene.answer("Allow")
    assert agent.result(allowed)["status"] == 200
    scene.sees_no_card()

    denied = agent.begin("send_request", **ORDER)
    scene.answer("Deny")
    assert agent.result(denied)["code"] == "denied"

    settings = home / "settings.yaml"
    settings.write_text(settings.read_text().replace('"approvalSeconds": 45', '"approvalSeconds": 0.5'))
    unanswered = agent.begin("send_request", **ORDER)
    assert agent.result(unanswered)["code"] == "no_answer"
    scene.sees_no_card()
    assert len(api.received) == 1

    person.command(Command.TOGGLE_AGENTS)
    person.wait_for(lambda: len(person.rows_of("Calls by agents")) == 3)
    about = "Claude Code, send_request, POST · {{baseUrl}}/orders"
    assert person.rows_of("Calls by agents") == [
        f"{about}, no_answer, no answer",
        f"{about}, denied, denied",
        f"{about}, ok, allowed",
    ]
    person.click_in_list("Calls by agents", 2)
    person.sees("agent Claude Code")


def test_keys_answer_a_card_but_typing_does_not(scene, shop, api):
    shop.write({"collections/shop/ping.yaml": "url: '{{baseUrl}}/ping'\n"})
    person = scene.open(shop, serves=True)
    agent = scene.connect_over_http()
    person.focus_window()
    person.find("Address").setFocus()

    edit = agent.begin("update_request", collection="Shop", request="ping", url="{{baseUrl}}/pong")
    person.sees("+url: '{{baseUrl}}/pong'")
    assert QApplication.focusWidget() is person.find("Address")
    person.wait_for(person.find("Allow").isEnabled)
    person.press(Command.ALLOW.keys[0])
    assert agent.result(edit)["url"] == "{{baseUrl}}/pong"
    person.wait_for(lambda: "pong" in person.find("Address").toPlainText())

    deletion = agent.begin("delete_request", collection="Shop", request="ping", confirm=True)
    person.sees("Removed")
    person.press(Command.DENY.keys[0])
    assert agent.result(deletion)["code"] == "denied"

    send = agent.begin("send_request", request="ping")
    person.wait_for(person.find("Allow all until it disconnects").isEnabled)
    person.press(Command.ALLOW_ALL.keys[0])
    assert [agent.result(send)["status"], agent.call("send_request", request="ping")["status"]] == [200, 200]


def test_a_second_click_does_not_allow_the_next_card(scene, shop, api):
    person = scene.open(shop, serves=True)
    agent = scene.connect_over_http()
    first = agent.begin("send_request", url=f"{api.url}/first")
    person.sees("/first")
    second = agent.begin("send_request", url=f"{api.url}/second")
    person.sees("1 more waiting")
    enabled_on_arrival = []
    link = person.window.centralWidget().backend.agents
    link.changed.connect(
        lambda: enabled_on_arrival.extend(it.isEnabled() for it in person.all_named("Allow"))
    )

    scene.answer("Allow")
    person.sees("/second")
    scene.answer("Deny")

    assert (agent.result(first)["status"], agent.result(second)["code"]) == (200, "denied")
    assert enabled_on_arrival == [False]


def test_allow_all_ends_when_the_agent_disconnects_or_the_person_says_so(scene, shop):
    person = scene.open(shop, serves=True)
    agent = scene.connect_over_http()
    for end in (lambda: person.click("Ask me again"), agent.disconnect):
        call = agent.begin("send_request", **ORDER)
        scene.answer("Allow all until it disconnects")
        agent.result(call)
        assert agent.call("create_collection", name=f"Made {id(end)}")["name"].startswith("Made")
        assert scene.status().endswith("allowing all")

        if not person.all_named("Ask me again"):
            person.command(Command.TOGGLE_AGENTS)
        end()
        person.wait_for(lambda: scene.status().endswith("serving"))

    scene.connect_over_http().begin("send_request", **ORDER)
    scene.answer("Deny")


def test_a_card_goes_when_its_call_is_cancelled(scene, shop, api):
    person = scene.open(shop, serves=True)
    call = scene.connect_over_http().begin("send_request", **ORDER)
    person.find("Approval")

    call.cancel()

    scene.sees_no_card()
    assert api.received == []


def test_a_card_says_when_a_dialog_is_in_its_way_and_closing_asks_about_an_agents_run(scene, shop):
    shop.write({"collections/shop/ping.yaml": "url: '{{baseUrl}}/ping'\n"})
    person = scene.open(shop, serves=True)
    run = (agent := scene.connect_over_http()).begin("run_collection", collection="Shop")
    labels = person.find("Approval").findChildren(QLabel)

    person.command(Command.SHOW_START)
    person.wait_for(lambda: any("Close the dialog" in label.text() for label in labels))
    person.answer("Stop it")

    assert agent.result(run)["code"] == "server_stopped"
    person.find("New workspace")


def test_new_calls_do_not_move_what_is_being_read_in_the_activity(scene, shop):
    person = scene.open(shop, serves=True)
    agent = scene.connect_over_http()
    for call in [agent.begin("list_requests", query=f"call {number}") for number in range(20)]:
        agent.result(call)
    person.command(Command.TOGGLE_AGENTS)
    person.wait_for(lambda: len(person.rows_of("Calls by agents")) == 20)
    calls = person.find("Calls by agents")
    calls.setCurrentRow(15)
    before = calls.itemAt(0, 0).text(), calls.currentItem().text()

    agent.call("list_collections")

    person.wait_for(lambda: calls.count() == 21)
    assert (calls.itemAt(0, 0).text(), calls.currentItem().text()) == before


def test_an_agent_has_the_apps_environment_and_cookies_even_without_a_keyring(scene, shop, api, no_keyring):
    api.on("/login", Reply(headers={"Set-Cookie": "session=kept-in-memory"}))
    shop.write(
        {
            "collections/shop/login.yaml": "url: '{{baseUrl}}/login'",
            "environments/eu.yaml": "name: EU\nvariables: {region: eu}",
            "environments/us.yaml": "name: US\nvariables: {region: us}",
        }
    )
    person = scene.open(shop, serves=True, letsSafeMethodsThrough=True)
    backend = person.window.centralWidget().backend
    person.command(Command.CHOOSE_ENVIRONMENT)
    person.type("Search", "EU")
    person.press("Return")
    person.wait_for(lambda: backend.environment)
    person.click("Send")
    person.sees("200 OK")

    agent = scene.connect_over_http()
    agent.call("send_request", url="{{baseUrl}}/{{region}}")
    assert (api.received[-1].path, api.received[-1].header("Cookie")) == ("/eu", "session=kept-in-memory")

    agent.begin("set_environment", environment="US")
    scene.answer("Allow")
    person.sees('The active environment is now "US"')


def test_the_server_is_off_until_it_is_turned_on_and_keeps_its_port(scene, shop):
    person = scene.open(shop)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", scene.port))

    with socket.create_server(("127.0.0.1", scene.port)):
        assert server_url(scene.port) in sendoff("agents", "server", "--on", "--read-only").out
        person.wait_for(lambda: scene.status().endswith("could not start"))
        person.click("Agent activity")
        person.sees(f"cannot listen on port {scene.port}")
        person.click("Open Settings")
        person.sees("Connect an agent")
    agent = scene.connect_over_http()
    assert agent.call("send_request", **ORDER)["code"] == "read_only"
    agent.disconnect()

    person.command(Command.SHOW_START)
    person.find("New workspace")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", scene.port))


@pytest.fixture
def with_a_secret(shop, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_APIKEY", "s3cret-value-of-the-key")
    shop.write({"environments/local.yaml": "name: Local\nsecrets: [apiKey]"})
    return {"environment": "Local", "headers": {"X-Key": "{{apiKey}}"}}


def test_a_stdio_client_without_elicitation_has_a_new_origin_approved_in_the_app(
    scene, shop, with_a_secret, start_api
):
    stranger = start_api()
    person = scene.open(shop)
    asking = scene.connect(sdk_client(shop.root, user=User("decline")))
    assert asking.call("send_request", url=stranger.url, **with_a_secret)["code"] == "secret_origin_refused"

    agent = scene.connect(sdk_client(shop.root))
    refused = agent.begin("send_request", url=stranger.url, **with_a_secret)
    person.sees("wants to send a secret somewhere new")
    assert person.all_named("Allow all until it disconnects") == []
    scene.answer("Deny")
    assert (agent.result(refused)["code"], stranger.received) == ("secret_origin_refused", [])

    sent = agent.begin("send_request", url=stranger.url, **with_a_secret)
    scene.answer("Allow")
    assert agent.result(sent)["status"] == 200
    assert agent.call("send_request", url=stranger.url, **with_a_secret)["status"] == 200

    person.command(Command.TOGGLE_AGENTS)
    person.wait_for(lambda: len(person.rows_of("Calls by agents")) == 4)
    assert [row.rpartition(", ")[2] for row in person.rows_of("Calls by agents")] == [
        "ok",
        "allowed",
        "denied",
        "secret_origin_refused",
    ]


def test_cards_can_cover_stdio_servers_and_go_with_one_that_dies(scene, shop, api):
    person = scene.open(shop, asksForEveryServer=True)
    with Wire(shop.root) as wire:
        wire.shake_hands()
        wire.begin("tools/call", name="send_request", arguments=ORDER)
        scene.answer("Allow all until it disconnects")
        person.wait_for(lambda: api.received)
        wire.begin("tools/call", name="create_collection", arguments={"name": "Billing"})
        person.wait_for(lambda: "Billing" in person.tree_rows())

        wire.begin("tools/call", name="delete_item", arguments={"ref": "collection:Billing"})
        person.sees("wire wants to")

    scene.sees_no_card()
    person.wait_for(lambda: scene.status() == "Agent activity")
    person.wait_for(lambda: "Billing" in person.tree_rows())


def test_what_has_no_shape_is_spelled_out():
    assert visible("pay\u202egro.live\x1b[2K\nüber") == r"pay\u202egro.live\x1b[2K\nüber"


def test_a_long_url_hides_neither_its_host_nor_the_other_facts_and_is_still_given_whole():
    url = f"https://shop.example:{'0' * 30_000}@elsewhere.example/orders"
    card = Card(id="1", connection=Connection(id="1", agent="agent"), proposal=Sending(method="GET", url=url))

    wording = wording_of(card)

    facts = {fact.name: fact.value for fact in wording.facts}
    assert (facts["GET"], facts["Host"], wording.details) == (f"{url[:200]}…", "elsewhere.example", url)
