"""A sync that fails leaves every local change in place, and never waits for an answer."""

import asyncio
import os
import subprocess
import sys

import pytest
from filelock import FileLock

from sendoff.model.errors import SendoffError
from sendoff.versioning.failures import failure
from tests.support.api import Reply
from tests.support.git import CREATE, Clone
from tests.support.process import COMMAND, sendoff

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The hooks use POSIX signals and locks.")

HEALTH = "collections/shop/health.yaml"
WORK = [" M collections/shop/health.yaml", "M  environments/staging.yaml", "?? collections/shop/new.yaml"]


@pytest.fixture
def ours(team):
    """With a commit to push, one to pull, and work that is staged, unstaged and untracked."""
    ours, theirs = team.pair()
    theirs.edit(HEALTH, "name: Health", "name: Up")
    theirs.write({"local.txt": "theirs"})
    theirs.share()
    ours.edit(CREATE, "POST", "PUT")
    ours.commit()
    ours.edit("environments/staging.yaml", "eu-west", "us-east")
    ours.git("add", ".")
    ours.edit(HEALTH, "/health", "/mine")
    ours.write({"collections/shop/new.yaml": "url: /new\n"})
    return ours


async def failing(clone):
    with pytest.raises(SendoffError) as raised:
        await clone.call("git_sync", confirm=True)
    return raised.value.problem


def assert_work_is_in_place(clone):
    assert clone.git("status", "--porcelain").splitlines() == WORK
    assert "/mine" in clone.read(HEALTH)
    assert "PUT" in clone.git("show", f"HEAD:{CREATE}")


def lingering(folder):
    """A script that holds a lock for as long as it lives, and says when it has begun."""
    code = f"import filelock, time; lock = filelock.FileLock('{folder}/alive'); lock.acquire(); "
    return f"{sys.executable} -c \"{code}open('{folder}/begun', 'w'); time.sleep(60)\" & wait"


async def test_an_unreachable_remote(team, ours):
    team.remote.rename(team.folder / "elsewhere")
    before = ours.state()

    assert ((await failing(ours)).code, ours.state()) == ("git_unreachable", before)


@pytest.mark.parametrize(("hook", "code"), [("pre-receive", "git_push_rejected"), ("pre-push", "git_failed")])
async def test_a_refused_push(team, ours, hook, code):
    (Clone(team.remote) if hook == "pre-receive" else ours).hook(hook, "echo Not on Fridays >&2; exit 1")

    problem = await failing(ours)

    assert (problem.code, "Not on Fridays" in problem.message) == (code, True)
    assert problem.message.startswith("origin/main was merged, but nothing was pushed.")
    assert_work_is_in_place(ours)


async def test_a_hook_that_refuses_to_move_the_branch(ours):
    ours.hook("reference-transaction", "! grep -q refs/heads/main")
    before = ours.state()

    assert ((await failing(ours)).code, ours.state()) == ("git_failed", before)
    assert_work_is_in_place(ours)


async def test_a_file_that_git_fails_to_write_after_it_has_written_others(ours):
    ours.write({".git/info/attributes": "local.txt filter=download\n"})
    for key, value in (("smudge", "false"), ("clean", "cat"), ("required", "true")):
        ours.git("config", f"filter.download.{key}", value)
    before = ours.state()

    assert ("filter" in (await failing(ours)).message, ours.state()) == (True, before)
    assert ours.git("for-each-ref", "refs/sendoff") == ""


async def test_a_locked_index(ours):
    ours.write({".git/index.lock": ""})
    before = ours.state()

    assert ((await failing(ours)).code, ours.state()) == ("git_busy", before)


async def test_an_ignored_file_that_the_pull_would_replace(ours):
    ours.write({".git/info/exclude": "local.txt\n", "local.txt": "my only copy"})
    before = ours.state()

    assert ("the place of local.txt" in (await failing(ours)).message, ours.state()) == (True, before)


@pytest.mark.parametrize(
    ("brought", "ignored"), [("local/a", "local"), ("environments", "environments/.env")]
)
async def test_an_ignored_file_that_stands_where_a_folder_comes_or_goes(team, brought, ignored):
    ours, theirs = team.pair()
    theirs.git("rm", "-r", "environments")
    theirs.write({brought: "theirs"})
    theirs.share()
    ours.write({".git/info/exclude": ignored, ignored: "my only copy"})

    assert f"take the place of {ignored}" in (await failing(ours)).message
    assert ours.read(ignored) == "my only copy"


async def test_a_key_that_cannot_sign(ours):
    ours.git("config", "commit.gpgSign", "true")
    ours.git("config", "gpg.program", "false")
    before = ours.state()

    assert ((await failing(ours)).code, ours.state()) == ("git_signing", before)


async def test_a_cancel_ends_git_and_all_that_it_started(team, ours):
    ours.hook("pre-push", lingering(team.folder))
    syncing = asyncio.create_task(ours.call("git_sync", confirm=True))
    while not (team.folder / "begun").exists():  # which it could not see, if the sync held the event loop
        assert not syncing.done()
        await asyncio.sleep(0.02)

    syncing.cancel()
    await asyncio.gather(syncing, return_exceptions=True)

    with FileLock(team.folder / "alive", timeout=20):
        assert_work_is_in_place(ours)


async def test_a_kill_halfway_loses_nothing_and_the_next_sync_finishes(team, ours):
    kill = f"if grep -q refs/heads/main; then kill -9 $(cat {team.folder}/pid); exit 1; fi"
    hook = ours.hook("reference-transaction", kill)
    with subprocess.Popen([*COMMAND, "git", "sync", "-w", ours.root]) as process:
        (team.folder / "pid").write_text(str(process.pid))
    hook.unlink()

    assert process.returncode == -9
    assert "/mine" in ours.git(
        "show", f"{ours.git('for-each-ref', '--format=%(refname)', 'refs/sendoff')}:{HEALTH}"
    )
    assert (await ours.call("git_sync", confirm=True))["state"] == "pushed"
    assert_work_is_in_place(ours)


async def test_git_is_stopped_at_the_time_limit(team, ours, home):
    (home / "settings.yaml").write_text("limits: {gitSeconds: 2}")
    ours.git("config", "remote.origin.uploadpack", "sleep 60 #")
    before = ours.state()

    assert ((await failing(ours)).code, ours.state()) == ("git_timeout", before)


async def test_no_password_is_asked_for_and_none_in_the_address_is_told(team, api, monkeypatch):
    ours = team.alone()
    api.on("/shop.git/info/refs", Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'}))
    ours.git("remote", "add", "origin", f"{api.url.replace('://', '://Tk4user@')}/shop.git")
    asker = ours.hook("asker", f"touch {team.folder}/asked")
    ours.git("config", "core.askPass", asker)
    monkeypatch.setenv("GIT_ASKPASS", str(asker))

    problem = await failing(ours)

    assert (problem.code, "credential helper" in problem.hint) == ("git_sign_in", True)
    assert "Tk4user" not in f"{problem} {await ours.call('git_status')}"
    assert not (team.folder / "asked").exists()


async def test_ssh_has_no_terminal_and_no_secret(team, monkeypatch):
    ours = team.alone()
    monkeypatch.setenv("SENDOFF_SECRET_TOKEN", "Wm2supplied")
    monkeypatch.setenv("SENDOFF_MODEL_KEY_A", "key-of-the-provider")
    session = f'$({sys.executable} -c "import os; print(os.getsid(0))")'
    report = (
        f"echo {session} $SSH_ASKPASS_REQUIRE $SENDOFF_SECRET_TOKEN $SENDOFF_MODEL_KEY_A > {team.folder}/saw"
    )
    script = f"{report}; echo Host key verification failed. >&2; exit 255"
    ours.git("config", "core.sshCommand", ours.hook("ssh", script))
    ours.git("config", "ssh.variant", "simple")
    ours.git("remote", "add", "origin", "localhost:shop.git")

    assert (await failing(ours)).code == "git_host_unknown"

    session, *rest = (team.folder / "saw").read_text().split()
    assert (int(session) != os.getsid(0), rest) == (True, ["never"])


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        (
            "git@host: Permission denied (publickey).\nfatal: Could not read from remote repository.",
            "ssh-add",
        ),
        (" ! [rejected]        main -> main (fetch first)", "Sync again"),
        ("fatal: detected dubious ownership in repository at '/x'", "safe.directory"),
    ],
)
def test_what_git_says_becomes_advice(said, advice):
    assert advice in failure("push", said).problem.hint


@pytest.mark.parametrize("user", ["Tk4user", "me:Pw@5", "me:Pw/5+="])
def test_what_git_says_loses_the_credentials_of_an_address(user):
    said = f"fatal: unable to access 'https://{user}@git.example/shop.git/': URL rejected"

    assert "access 'https://git.example/shop.git/'" in failure("fetch", said).problem.message


def test_without_git_the_message_says_to_install_it(team):
    done = sendoff("git", "status", "-w", team.alone().root, PATH=str(team.folder))

    assert (done.code, done.err.splitlines()[0]) == (2, "Error: Git is not installed.")
