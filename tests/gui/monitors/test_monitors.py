"""Monitors in the window."""

from datetime import timedelta
from random import Random

import pytest

from sendoff.gui.actions import Command
from sendoff.model.settings import Limits
from sendoff.workspace.history import timestamp
from sendoff.workspace.workspace import Workspace
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.api import Api, Reply
from tests.support.monitors import HEALTH
from tests.support.project import Project


def test_a_new_monitor_runs_by_itself_and_can_be_edited_paused_and_deleted(
    shop: Project, api: Api, launch: Launch
):
    shop.write({"tests/health.yaml": HEALTH})
    api.on("/health", Reply(status=500))
    person = launch(shop.root)
    person.command(Command.SHOW_MONITORS)
    person.sees("No monitors yet")

    person.click("New monitor")
    person.type("Name", "Up")
    person.choose("Runs", "health")
    person.choose("Schedule", "Every day")
    person.type("Alert webhook", "no address")
    person.answer("Save")
    person.sees("The webhook is no URL")
    person.type("Alert webhook", "{{baseUrl}}/hook")
    person.answer("Save")

    person.sees('"Up" is failing.')
    person.sees("An alert was sent.")
    api.on("/health", Reply())
    person.click("Run now")
    person.sees("50%")
    assert [seen.path for seen in api.received] == ["/health", "/hook"] * 2

    person.click("Edit…")
    person.type("Name", "Still up")
    person.answer("Save")
    person.wait_for(lambda: "Still up" in person.tabs())
    person.click("Pause")
    person.sees("Paused")
    assert shop.read("monitors/up.yaml").startswith(
        'name: Still up\nevery: "1d"\ntestFile: tests/health.yaml\n'
    )

    person.find("Monitors and their states").setCurrentRow(0)
    person.find("Monitors and their states").setFocus()
    person.press("Delete")
    person.answer("Go ahead")
    person.sees("No monitors yet")
    assert "Still up" not in person.tabs()


def repeat_over_earlier_days(project: Project) -> None:
    workspace, chance = Workspace(project.root, Limits()), Random(5)
    log = workspace.monitor_log
    latest = log.latest("monitors/orders-work.yaml")
    for hours in range(24 * 13, 0, -2):
        is_down = hours in (30, 32, 34, 150, 200, 202)
        reason = "Order round trip / Create an order: Expected: status is 201. Got: 503." if is_down else None
        took = round(chance.lognormvariate(4.6, 0.3), 1)
        facts = {"status": "failed" if is_down else "passed", "reason": reason, "duration_ms": 3 * took}
        log.add(latest.replace(time=timestamp(timedelta(hours=hours)), p95_ms=took, **facts))
    workspace.close()


@pytest.mark.screens
def test_screens(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"monitors/old.yaml": "name: Legacy billing\nevery: 1h\ncollection: Billing\n"})
    person = launch(showcase.root)
    person.command(Command.SHOW_MONITORS)
    person.wait_for(lambda: len(person.rows_of("Monitors and their states")) == 2)
    person.click_in_list("Monitors and their states", 1)
    person.sees("until you turn it on")
    camera.shoot(person, "monitor-new-here")

    person.click("Turn on")
    person.sees("100%")
    repeat_over_earlier_days(showcase)
    person.click("Run now")
    person.sees("Uptime over 158 runs")
    camera.shoot(person, "monitor")
    person.choose("Show", "Requests")
    person.sees("Read it back")
    camera.shoot(person, "monitor-requests")
    person.click("Edit…")
    person.find("Alert webhook")
    camera.shoot(person, "monitor-form")
