import threading

import pytest

from sendoff.workspace.home import Home
from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.support.models import ModelServer, Says
from tests.support.project import Project

pytestmark = pytest.mark.screens


def test_an_answer_streams_in_and_then_shows_what_it_cost(
    open_request: OpenRequest, shop: Project, camera: Camera, models: ModelServer
):
    models.set_up(prices={"openai/small": {"input": 100, "output": 200}})
    models.will(Says("Sturdy, but it came late.", pause=(go_on := threading.Event())))
    person = open_request("prompt: Hello\nassertions: [{type: contains, path: $.text, expected: late}]\n")
    person.type("Instructions", "Be brief.")
    person.type("Prompt", "Sum up the reviews.")
    person.open_section("Options")
    person.type("Temperature", "0,5")
    person.type("Tools", '[{"name": "find"}]')
    camera.shoot(person, "prompt-options")
    person.open_section("Prompt")

    person.click("Ask")
    person.sees("Sturdy,")
    assert "late" not in person.find("Answer").toPlainText()
    camera.shoot(person, "prompt-streaming")
    go_on.set()

    person.sees("1 check passed")
    person.sees("$0.0025")
    camera.shoot(person, "prompt-answered")
    assert (models.heard[0].system, models.heard[0].json["temperature"]) == ("Be brief.", 0.5)
    person.press("Ctrl+S")
    person.wait_for(lambda: "name: find" in shop.read("collections/shop/ping.yaml"))


def test_a_first_prompt_leads_to_setting_a_model_up(open_request: OpenRequest, camera: Camera):
    person = open_request("prompt: Hello\n")
    person.click("Set one up")
    person.click("Add a provider…")

    with ModelServer() as server:
        person.choose("Provider", "Another")
        person.type("Provider's name", "gateway")
        person.type("Address", "localhost")
        person.type("Model", "tiny")
        person.type("Key", "key-of-the-provider")
        person.answer("Add")
        person.sees("write an address like")
        camera.shoot(person, "models-adding")
        person.type("Address", f"{server.url}/v1")
        person.answer("Add")
        person.sees("Key from keyring")
        person.click("Try the default model")
        person.sees("gateway/tiny answered in")

    person.sees("18 of 5,000,000 tokens")
    person.click("Local only: refuse any model that is not on this machine")
    person.type("US dollars a day", "0.5")
    person.press("Return")
    person.wait_for(lambda: Home().settings.ai.daily_cost == 0.5)
    camera.shoot(person, "models-settings")
    assert Home().settings.ai.local_only
    assert server.heard[0].key == "key-of-the-provider"
