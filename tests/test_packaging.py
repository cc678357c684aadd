"""An installed Sendoff needs nothing from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support import REPOSITORY, needs


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    """Built from the sdist, so that both are known to be whole."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", REPOSITORY)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    needs(shutil.which("git") and (REPOSITORY / ".git").exists(), "git, and a checkout made with it")
    return f"git+{REPOSITORY.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_demo(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    prefix = tmp_path / "installed"
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed", "--target", prefix]
    run(sys.executable, "-m", "pip", "install", *options, source(tmp_path))

    # A bare Python, which borrows our dependencies but not the link from them to the checkout.
    venv.create(tmp_path / "bare")
    python = shutil.which("python", path=sysconfig.get_path("scripts", "venv", {"base": tmp_path / "bare"}))
    installed = os.environ | {"PYTHONPATH": os.pathsep.join((str(prefix), sysconfig.get_path("purelib")))}

    assert str(prefix) in run(python, "-c", "import sendoff; print(sendoff.__file__)", env=installed)
    assert (
        json.loads(run(python, "-m", "sendoff", "demo", "--json", env=installed))["data"]["verdict"]
        == "CLEAN"
    )

    tracked = (REPOSITORY / "src").glob("sendoff/**/*.*")
    data_files = {
        file.relative_to(REPOSITORY / "src") for file in tracked if file.suffix not in (".py", ".pyc")
    }
    assert [file for file in data_files if not (prefix / file).exists()] == []
