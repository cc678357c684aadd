"""The manual keeps up with the code."""

import re
import runpy

import click
import pytest

from sendoff.cli.main import sendoff
from sendoff.model.settings import Limits
from tests.support import REPOSITORY

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]


def read(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def test_the_derived_parts_are_fresh():
    for page, text in runpy.run_path(REPOSITORY / "scripts/write_docs.py")["refreshed"]().items():
        assert read(page) == text, "run scripts/write_docs.py"


def test_every_limit_is_in_the_table():
    assert re.findall(r"(?m)^\| `(\w+)` \|", read("docs/limits.md")) == list(Limits().model_dump())


def test_every_command_and_flag_is_described():
    def flags_and_names(command, name):
        yield name
        yield from (
            max(option.opts, key=len) for option in command.params if isinstance(option, click.Option)
        )
        for child in getattr(command, "commands", {}).values():
            yield from flags_and_names(child, f"{name} {child.name}")

    manual = "".join(read(path) for path in REPOSITORY.glob("docs/**/*.md") if path.name != "tools.md")

    assert [word for word in flags_and_names(sendoff, "sendoff") if word not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", read(page))

    assert [target for target in targets if not (page.parent / target).exists()] == []
