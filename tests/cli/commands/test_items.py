import pytest

from tests.support.process import Done, sendoff
from tests.support.project import Project


def run(project: Project, *arguments: str) -> Done:
    return sendoff(*arguments, "-w", project.root)


def test_items_are_made_renamed_copied_and_moved(project: Project):
    project.write({"collections/shop/health.yaml": "name: Health\nurl: x\n"})

    assert run(project, "item", "create", "Billing").code == 0
    assert run(project, "item", "create", "Billing", "Status / Checks").code == 0
    assert run(project, "item", "move", "Health", "--collection", "Billing", "--folder", "Status").code == 0
    renamed = run(project, "item", "rename", "Billing / Status / Health", "Ping")
    copy = run(project, "item", "duplicate", "Ping", "--json")

    assert renamed.out == 'It is now "Billing / Status / Ping", in collections/billing/status/ping.yaml.\n'
    assert "name: Ping copy" in project.read(copy.data["items"][0]["file"])
    assert (project.root / "collections/billing/status/checks").is_dir()


def test_a_deletion_is_listed_and_undone_until_the_trash_is_emptied(project: Project):
    project.write({"collections/shop/health.yaml": "url: x\n", "environments/local.yaml": "name: Local\n"})
    undo = run(project, "item", "delete", "health").out.partition("sendoff ")[2].split()
    run(project, "item", "delete", "Local")

    newest, oldest = run(project, "trash", "list").out.splitlines()[1:]
    assert newest.split()[-2:] == ["environment", "Local"]
    assert oldest.split()[-3:] == ["request", "health", "shop"]

    run(project, *undo)
    assert project.read("collections/shop/health.yaml") == "url: x\n"

    unasked = run(project, "trash", "empty")
    assert unasked.code != 0
    assert "--yes" in unasked.err
    assert run(project, "trash", "empty", "--yes").out == "Deleted 1 item for good.\n"


def test_a_production_environment_is_deleted_only_after_a_yes(project: Project):
    project.write({"environments/live.yaml": "name: Live\nproduction: true\n"})

    assert "lift the production guard" in run(project, "item", "delete", "Live").err
    assert run(project, "item", "delete", "Live", "--yes").out.startswith('Deleted the environment "Live"')


def test_a_kind_tells_apart_two_items_of_one_name(project: Project):
    project.write(
        {"collections/shop/orders.yaml": "url: x\n", "collections/shop/all/_folder.yaml": "name: orders"}
    )

    assert "More than one" in run(project, "item", "delete", "orders").err
    link = run(project, "open", "folder:orders", "--link").out.strip()
    assert run(project, "item", "delete", link).out.startswith('Deleted the folder "orders"')


def test_a_mistake_is_named(project: Project):
    project.write({"collections/shop/health.yaml": "url: x\n"})

    assert "health" in run(project, "item", "delete", "helth").err
    assert "--before" in run(project, "item", "move", "health").err


@pytest.mark.parametrize(
    "command",
    ["example delete health Up", "preset delete smoke", "preset save smoke shop", "history --clear"],
)
def test_with_no_terminal_nothing_is_lost_for_good_without_yes(project: Project, command: str):
    files = {
        "collections/shop/health.yaml": "url: x\n",
        "collections/shop/health.examples.yaml": "examples: [{name: Up}]\n",
        "presets/smoke.yaml": "collection: shop\nbail: true\n",
    }
    project.write(files)

    unasked = run(project, *command.split())

    assert (unasked.code, unasked.err.splitlines()[-1]) == (2, "Pass --yes.")
    assert {name: project.read(name) for name in files} == files
