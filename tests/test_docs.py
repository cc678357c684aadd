"""The manual keeps up with the code."""

import re
import runpy
from functools import cache

import click
import pytest

from sendoff.cli.main import sendoff
from sendoff.model.settings import Limits
from tests.support import REPOSITORY
from tests.support.manual import PAGES, name_of


def read(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def test_the_derived_parts_are_fresh():
    for page, text in runpy.run_path(REPOSITORY / "scripts/write_docs.py")["refreshed"]().items():
        assert read(page) == text, "run scripts/write_docs.py"


def test_every_limit_is_in_the_table():
    assert re.findall(r"(?m)^\| `(\w+)` \|", read("docs/limits.md")) == list(Limits().model_dump())


def test_every_command_and_flag_is_described():
    def undescribed(command, name):
        if not command.help:
            yield name
        flags = (it for it in command.params if isinstance(it, click.Option))
        yield from (f"{name} {flag.opts[-1]}" for flag in flags if not (flag.help or flag.hidden))
        for child in getattr(command, "commands", {}).values():
            yield from undescribed(child, f"{name} {child.name}")

    assert list(undescribed(sendoff, "sendoff")) == []


@cache
def anchors_of(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"(?m)^#+ (.+)", read(page))
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


def links_in(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    assert [
        (target, anchor)
        for target, anchor in links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ] == []


def test_every_page_is_linked_from_another():
    linked = {target for page in PAGES for target, _ in links_in(page) if target != page}

    assert [name_of(page) for page in PAGES if page not in linked and page.parent != REPOSITORY] == []
