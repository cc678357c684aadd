"""The table of kinds says nothing that the tools and commands do not bear out."""

from typing import get_args

import click
import pytest

from sendoff.cli.main import sendoff
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.model.refs import Ref
from sendoff.model.search import Searchable
from sendoff.operations.kind_table import KINDS, Action
from sendoff.operations.registry import all_tools
from tests.support.capture import keep_some_traffic

WITH_REFS = [kind for kind in KINDS if kind.ref]
TAKE_ANY_REF = {
    "link": ("resolve_ref", {}),
    "rename": ("rename_item", {"name": "Renamed"}),
    "duplicate": ("duplicate_item", {}),
    "delete": ("delete_item", {"confirm": True}),
}
SAMPLES = {
    "workspace": "workspace:",
    "collection": "collection:Shop",
    "folder": "folder:Orders",
    "request": "request:Health",
    "environment": "environment:Local",
    "dataset": "dataset:orders",
    "preset": "preset:Smoke test",
    "test": "test:order-round-trip",
    "monitor": "monitor:Orders work",
    "evaluation": "evaluation:Support answers",
    "api": "api:shop",
    "mcp": "mcp:shop",
    "run": "run:last",
    "history": "history:last",
    "capture": "capture:c1",
}


def test_every_kind_that_has_a_ref_or_can_be_found_is_listed_with_every_action():
    assert {kind.kind for kind in WITH_REFS} == set(get_args(Ref.model_fields["kind"].annotation))
    assert {kind.kind for kind in KINDS} >= set(get_args(Searchable))
    for kind in KINDS:
        assert kind.capabilities.keys() == set(get_args(Action)), kind.kind


def test_every_tool_and_command_that_it_names_exists():
    tools = {tool.name for tool in all_tools()}
    for how in (how for kind in KINDS for how in kind.capabilities.values()):
        assert bool(how.tool or how.command) != bool(how.not_applicable)
        assert how.tool is None or how.tool in tools

        command = sendoff
        for word in (how.command or "").split()[1:]:
            if word.startswith("--"):
                assert any(word in option.opts for option in command.params), how.command
            else:
                command = command.commands[word]
        assert how.command is None or not isinstance(command, click.Group) or command.invoke_without_command


@pytest.mark.parametrize("kind", WITH_REFS, ids=lambda kind: kind.kind)
async def test_its_ref_its_file_and_the_tools_that_take_any_ref_are_as_it_says(sample, kind):
    await sample.call("run_collection", collection="Shop", folder="Health")
    keep_some_traffic(sample)
    info = await sample.call("item_info", name=SAMPLES[kind.kind])

    assert info["ref"].keys() == kind.ref.keys()
    assert sample.root / info.get("file", ".sendoff/state.sqlite") in sample.root.glob(kind.stored_in)
    link = info["link"]  # a test file's changes with its name
    for action, (tool, arguments) in TAKE_ANY_REF.items():
        try:
            done = await sample.call(tool, ref=link, **arguments)
        except SendoffError:
            assert kind.capabilities[action].tool != tool
        else:
            assert kind.capabilities[action].tool == tool
            link = done["changedRefs"][0]["new"] if done.get("changedRefs") else link


async def test_one_kind_can_be_asked_for(project):
    (secret,) = (await project.call("list_kinds", kind="Secrets"))["items"]

    assert secret["capabilities"]["create"] == {"command": "sendoff secret set"}
    assert "never shown" in secret["capabilities"]["read"]["notApplicable"]
    assert (await project.call("list_kinds"))["total"] == len(KINDS)
    with pytest.raises(NotFoundError, match="no kind"):
        await project.call("list_kinds", kind="invoice")
