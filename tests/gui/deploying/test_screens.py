import pytest

from sendoff.gui.actions import Command

pytestmark = pytest.mark.screens

FILE = "order-round-trip.yaml"


def test_deploying_a_flow(showcase, launch, camera, choose):
    showcase.write({"tests/clash.yaml": {"expose": {"tool": "run_tests"}, "url": "{{baseUrl}}"}})
    person = launch(showcase.root)
    for item, name, text, button, outcome in (
        ("Expose as MCP tool…", "expose", "Each input is an argument", "Expose", "Agents can now call"),
        ("Put behind a webhook…", "webhook", "Secret variable", "Save", "Saved."),
        ("Run in CI…", "pipeline", "SENDOFF_SECRET_", "Write the file", "Wrote "),
    ):
        choose(person, FILE, item)
        person.sees(text)
        camera.shoot(person, f"deploy-{name}")
        person.click(button)
        person.sees(outcome)

    choose(person, FILE, "Where it is deployed…")
    person.sees(".github/workflows")
    camera.shoot(person, "deploy-status")
    person.answer("Close")

    person.command(Command.CONNECT_AGENT)
    person.find("Edit order_round_trip")
    camera.shoot(person, "deploy-tools")
