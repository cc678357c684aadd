"""Evaluations in the window."""

import threading

import pytest
import yaml
from PySide6.QtCore import QPoint

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch, Person
from tests.gui.response.reading import right_click
from tests.support.evaluations import answer_with, write_capitals
from tests.support.models import Heard, ModelServer, Says
from tests.support.project import Project

LIST, SECTIONS = "Evaluations and how they did", "Sections of the evaluation"
RUNS = "Runs and presets"


def open_the_first(person: Person) -> None:
    person.command(Command.SHOW_TESTS)
    person.wait_for(lambda: person.rows_of(LIST))
    person.click_in_list(LIST, 0)
    person.find("Check type")


def test_one_is_made_in_its_form_run_held_to_the_run_before_and_reviewed(
    shop: Project, models: ModelServer, launch: Launch
):
    answer_with(models)
    person = launch(shop.root)
    person.command(Command.SHOW_TESTS)
    person.click("New evaluation")
    person.type("Name", "Capitals")
    person.answer("Create")
    person.type("Prompt", "{{country}}")
    person.choose("Check type", "similarity")
    person.type("Check expected", "{{capital}}")
    person.type("Case capital", "Lima")
    person.type("Case country", "Peru")
    person.type("Prompt temperature", "warm")
    person.click("Run")
    person.sees('Correct "Prompt temperature"')
    person.type("Prompt temperature", "0")
    person.click("Run")

    person.sees("similarity: 1.00 (heuristic)")
    assert yaml.safe_load(shop.read("evaluations/capitals.yaml")) == {
        "name": "Capitals",
        "cases": [{"capital": "Lima", "country": "Peru"}],
        "prompts": [{"prompt": "{{country}}", "temperature": 0}],
        "evaluators": [{"type": "similarity", "expected": "{{capital}}"}],
    }

    person.wait_for(lambda: person.find("Save as baseline").isEnabled())
    person.click("Save as baseline")
    person.sees("Wrote evaluations/capitals.baseline.json")
    person.wait_for(lambda: person.find("Baseline").findText("Against the saved baseline") >= 0)
    person.choose("Baseline", "Against the saved baseline")

    answer_with(models, Peru="Cusco")
    person.click("Run")
    person.sees("0.00 heuristic · ↓1.00")
    person.sees("Cusco")
    person.type("Review note", "Once it was.")
    person.click("Good")
    person.sees("rated good")
    person.sees("by a person")

    person.open_tab(SECTIONS, "Trends")
    bars = person.find("Mean scores of similarity").accessibleDescription().splitlines()
    assert [bar.partition(": ")[2][:4] for bar in bars] == ["1.00", "0.00"]

    menu = right_click(person, person.find(LIST), QPoint(20, 20))
    menu.close()
    next(action for action in menu.actions() if action.text() == "Run in CI…").trigger()
    person.click("Write the file")
    person.sees("Commit it to start the pipeline.")
    assert "--baseline=evaluations/capitals.baseline.json" in shop.read(
        ".github/workflows/sendoff-capitals.yml"
    )


def test_a_run_shows_its_progress_can_be_stopped_and_opens_from_the_runs_area(
    shop: Project, models: ModelServer, launch: Launch
):
    write_capitals(shop, concurrency=1)
    never = threading.Event()
    answer_with(models, Peru=Says("Lima it is", pause=never))
    person = launch(shop.root)
    open_the_first(person)

    person.click("Run")
    person.sees("1 of 3 scored")
    person.sees("Paris")
    person.click("Stop")
    person.sees("It was cancelled before the end.")
    never.set()

    person.command(Command.SHOW_RUNS)
    runs = person.wait_for(lambda: [n for n, it in enumerate(person.rows_of(RUNS)) if "Capitals" in it])
    person.click_in_list(RUNS, runs[0])
    person.find("Open the evaluation")
    person.sees("similarity: 1.00 (heuristic)")


def support_answer(heard: Heard, *, is_worse: bool) -> str:
    policy = heard.prompt.removeprefix("Policy: ").splitlines()[0]
    if "Shipping" in policy and not heard.system:
        return "Shipping usually takes 5 days, and is free. Thanks for asking!"
    return "I'm sorry, but I can't help with that." if is_worse and "Returns" in policy else policy


@pytest.mark.screens
def test_screens(showcase: Project, models: ModelServer, launch: Launch, camera: Camera):
    person = launch(showcase.root)
    open_the_first(person)
    person.find("Case policy")
    camera.shoot(person, "evaluation-form")

    models.respond = lambda heard: support_answer(heard, is_worse=False)
    person.click("Run")
    person.sees("6 of 6 scored, 1 failed")
    models.respond = lambda heard: support_answer(heard, is_worse=not heard.system)
    person.click("Run")
    person.sees("6 of 6 scored, 2 failed")
    person.sees("↓")
    person.click("Bad")
    person.sees("by a person")
    camera.shoot(person, "evaluation-results")

    person.open_tab(SECTIONS, "Trends")
    person.find("Mean scores of refusal")
    camera.shoot(person, "evaluation-trends")
