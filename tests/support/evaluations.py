"""An evaluation of capitals, and a model that knows what a test tells it."""

from typing import Any

from tests.support.models import ModelServer
from tests.support.project import Project

PATH = "evaluations/capitals.yaml"
CAPITALS = {"France": "Paris", "Peru": "Lima", "Kenya": "Nairobi"}


def write_capitals(project: Project, countries: dict[str, str] = CAPITALS, **keys: Any) -> None:
    evaluation = {
        "name": "Capitals",
        "cases": [{"country": country, "capital": capital} for country, capital in countries.items()],
        "prompts": [{"name": "plain", "prompt": "{{country}}"}],
        "evaluators": [{"type": "similarity", "expected": "{{capital}}", "min": 0.5}],
    }
    project.write({PATH: {key: value for key, value in (evaluation | keys).items() if value is not None}})


def answer_with(models: ModelServer, **mistakes: Any) -> None:
    models.respond = lambda heard: (CAPITALS | mistakes).get(heard.prompt, "No idea")
