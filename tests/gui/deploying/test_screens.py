import pytest
from PySide6.QtWidgets import QScrollArea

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
    last = person.find("Edit order_round_trip")
    person.find("Install for Claude Code")
    (area,) = (it for it in person.visible(QScrollArea) if it.isAncestorOf(last))
    person.wait_for(lambda: last.mapTo(area.widget(), last.pos()).y() > area.height())
    person.wait_for(lambda: area.verticalScrollBar().maximum() > area.height())
    area.ensureWidgetVisible(last, 0, area.height() // 2)
    camera.shoot(person, "deploy-tools")
