"""Where secrets live: a real keyring, the process's environment, or nowhere."""

import os
import shlex
import shutil
import subprocess

import pytest

from sendoff.model.errors import StorageError, UsageError
from sendoff.operations.areas.secrets import list_secrets, remove_secret, set_secret
from tests.support import needs
from tests.support.api import Reply
from tests.support.process import COMMAND

LOGIN = {"extract": {"session": "$.token"}}


@pytest.fixture(autouse=True)
def environment(project, api):
    project.write({"environments/eu-west.yaml": {"variables": {"baseUrl": api.url}, "secrets": ["api.key"]}})
    api.on("/login", Reply({"token": "issued-by-the-server"}))


async def sent_value(project, api, name):
    await project.call("send_request", url="{{baseUrl}}/{{" + name + "}}", environment="eu-west")
    return api.received[-1].path[1:]


async def test_the_variable_for_one_environment_beats_the_general_one_and_the_keyring(
    project, api, monkeypatch
):
    await project.run(set_secret, name="api.key", value="keyring", environment="eu-west")
    values = [await sent_value(project, api, "api.key")]
    for variable, value in {"API_KEY": "general", "EU_WEST_API_KEY": "specific"}.items():
        monkeypatch.setenv(f"SENDOFF_SECRET_{variable}", value)
        values.append(await sent_value(project, api, "api.key"))

    assert values == ["keyring", "general", "specific"]


async def test_a_removed_secret_leaves_neither_name_nor_value(project, api, tmp_path):
    await project.run(set_secret, name="api.key", value="correct-horse", environment="eu-west")
    await project.run(remove_secret, name="api.key", environment="eu-west")

    assert (await project.run(list_secrets)).secrets == []
    assert "correct-horse" not in (tmp_path / "keyring.json").read_text()


@pytest.mark.usefixtures("no_keyring")
async def test_without_a_keyring_saving_fails_and_explains_the_variables(project):
    before = project.read("environments/eu-west.yaml")

    with pytest.raises(StorageError) as failure:
        await project.run(set_secret, name="other", value="correct-horse", environment="eu-west")

    assert "SENDOFF_SECRET_" in failure.value.problem.hint
    assert "PYTHON_KEYRING_BACKEND" in failure.value.problem.hint
    assert project.read("environments/eu-west.yaml") == before


async def test_a_captured_token_outlives_the_process_encrypted(project, api):
    await project.call("send_request", url="{{baseUrl}}/login", environment="eu-west", **LOGIN)
    await project.restart()

    assert b"issued-by" not in (project.root / ".sendoff/state.sqlite").read_bytes()
    assert await sent_value(project, api, "session") == "issued-by-the-server"


@pytest.mark.usefixtures("no_keyring")
async def test_without_a_keyring_a_captured_token_stays_in_memory(project, api):
    login = await project.call("send_request", url="{{baseUrl}}/login", environment="eu-west", **LOGIN)
    assert "only until this process ends" in login["warnings"][0]
    assert await sent_value(project, api, "session") == "issued-by-the-server"

    await project.restart()
    with pytest.raises(UsageError, match="not defined"):
        await sent_value(project, api, "session")


def test_a_secret_goes_through_gnome_keyring(project, api, tmp_path):
    needs(shutil.which("dbus-run-session") and shutil.which("gnome-keyring-daemon"), "dbus and gnome-keyring")
    sendoff = f"{shlex.join(COMMAND)} -w {shlex.quote(str(project.root))}"
    script = f"""
        set -e
        printf unlock | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
        trap "kill $!" EXIT
        until dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
            org.freedesktop.DBus.NameHasOwner string:org.freedesktop.secrets | grep -q true
        do sleep 0.05; done
        echo correct-horse | {sendoff} secret set api.key -e eu-west
        {sendoff} send '{{{{baseUrl}}}}/{{{{api.key}}}}' -e eu-west
        {sendoff} doctor
    """
    private = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    private |= {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    del private["PYTHON_KEYRING_BACKEND"]

    done = subprocess.run(
        ["dbus-run-session", "sh", "-c", script],
        env=private,
        capture_output=True,
        text=True,
        timeout=90,
        check=False,
    )

    assert done.returncode == 0, done.stderr
    assert api.received[0].path == "/correct-horse"
    assert "SecretService" in done.stdout
    assert "correct-horse" not in done.stdout + done.stderr
    assert not any(b"correct-horse" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
