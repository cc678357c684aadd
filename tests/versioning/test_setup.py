"""Starting and cloning a repository, and its branches."""

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.git_committing import git_commit, git_discard
from sendoff.operations.areas.git_setup import git_branches, git_fetch, git_init, git_set_remote, git_switch
from sendoff.operations.cloning import clone_workspace, folder_name_for
from tests.support.git import CREATE, SHOP, git


async def test_from_a_plain_folder_to_a_first_push(team):
    shop = team.workspace("shop")
    shop.write(SHOP)
    git(team.folder, "init", "--bare", team.remote)

    assert (await shop.run(git_init)).branch == "main"
    assert "already" in (await shop.run(git_init)).message
    assert (await shop.call("git_log"))["items"] == []
    await shop.run(git_commit, message="Start")
    for url in ("--mistyped", str(team.remote)):
        assert (await shop.run(git_set_remote, url=url)).remote_url == url
    await shop.call("git_sync", confirm=True)

    assert set(git(team.remote, "ls-tree", "-r", "--name-only", "main").split()) == {
        *SHOP,
        "workspace.json",
        ".gitignore",
    }


async def test_a_new_repository_keeps_a_gitignore_that_is_there(team):
    shop = team.workspace("shop")
    shop.write({".gitignore": "notes/\n"})

    await shop.run(git_init)

    assert shop.read(".gitignore") == "notes/\n"


async def test_discarding_all_before_the_first_commit_leaves_a_workspace(team):
    shop = team.workspace("shop")
    shop.write(SHOP)
    await shop.run(git_init)

    await shop.run(git_discard, confirm=True)

    assert list(shop.files()) == ["workspace.json"]


async def test_a_clone_gives_the_workspace_in_it_or_makes_one_if_it_is_empty(team):
    team.pair("api")
    git(team.folder, "init", "--bare", "empty.git")

    assert await clone_workspace(str(team.remote), team.folder / "a") == team.folder / "a/api"
    assert (await clone_workspace("empty.git", team.folder / "b") / "workspace.json").is_file()


async def test_a_clone_finds_the_workspace_when_the_remotes_default_branch_was_never_pushed(team):
    team.pair()
    git(team.remote, "symbolic-ref", "HEAD", "refs/heads/master")

    root = await clone_workspace(str(team.remote), team.folder / "new")

    assert (git(root, "status", "-sb"), (root / CREATE).is_file()) == ("## main...origin/main", True)


async def test_a_clone_that_fails_leaves_nothing_and_replaces_nothing(team):
    with pytest.raises(SendoffError, match="could not be reached"):
        await clone_workspace("--upload-pack=x", team.folder / "new")
    with pytest.raises(SendoffError, match="not empty"):
        await clone_workspace(str(team.remote), team.folder)

    assert not (team.folder / "new").exists()


@pytest.mark.parametrize("url", ["https://me:pw@git.example/a/shop.git/", "git@host:shop", "/srv/shop/.git"])
def test_a_clone_is_named_after_its_repository(url):
    assert folder_name_for(url) == "shop"


async def test_branches_are_fetched_listed_and_switched_to_with_uncommitted_work(team):
    ours, theirs = team.pair()
    theirs.edit(CREATE, "POST", "PUT")
    theirs.share()
    theirs.git("push", "origin", "main:refunds")
    ours.write({"collections/shop/new.yaml": "url: /new\n"})

    assert (await ours.run(git_fetch)).behind == 1
    branches = (await ours.run(git_branches)).branches
    assert [(it.name, it.is_current, it.is_local) for it in branches] == [
        ("main", True, True),
        ("refunds", False, False),
    ]
    assert (await ours.run(git_switch, name="refunds")).upstream == "origin/refunds"
    assert ("PUT" in ours.read(CREATE), ours.git("status", "--porcelain")) == (
        True,
        "?? collections/shop/new.yaml",
    )

    ours.edit(CREATE, "PUT", "PATCH")
    with pytest.raises(SendoffError, match="Uncommitted work is in the way"):
        await ours.run(git_switch, name="main")
    assert (await ours.run(git_switch, name="feature/x", create=True)).upstream is None


@pytest.mark.parametrize(
    ("name", "cause"), [("--force", "not allow"), ("a b", "not allow"), ("main", "already")]
)
async def test_a_bad_name_for_a_branch_is_explained(team, name, cause):
    with pytest.raises(SendoffError, match=cause):
        await team.alone().run(git_switch, name=name, create=True)


async def test_commits_that_are_on_no_branch_are_not_left_behind(team):
    shop = team.alone()
    shop.git("switch", "--detach")
    shop.git("commit", "--allow-empty", "-m", "Adrift")

    with pytest.raises(SendoffError, match="on no branch"):
        await shop.run(git_switch, name="main")
