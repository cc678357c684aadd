"""Every test has a user folder and a keyring of its own, no proxy, and none of the machine's secrets."""

import gc
import os
import shutil
import signal
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path

import keyring
import pytest
from keyring.backends.fail import Keyring as NoKeyring

from sendoff.demo import server as demo_server
from sendoff.demo import workspace as demo_workspace
from sendoff.operations.catalogue import load_catalogue
from tests.support import REPOSITORY, qt_loads
from tests.support.api import Api
from tests.support.file_keyring import FileKeyring
from tests.support.git import Team
from tests.support.models import ModelServer
from tests.support.project import Project
from tests.support.sample import prepare_shop
from tests.support.sandboxes import UNTIL_THE_TEST_ENDS

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# A background job ignores Ctrl+C, and would pass that on to the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

gc.set_threshold(50_000)  # as the `sendoff` command does

# Where Qt's system libraries are missing, loading its plugin would stop every test, not just the window's.
pytest_plugins = ["pytestqt.plugin"] if qt_loads() else []
collect_ignore = [] if pytest_plugins else ["gui"]

if pytest_plugins:
    from sendoff.gui.import_hook import remove_import_hook

    remove_import_hook()  # as the app does


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers() -> Generator[None, int, int]:
    cores = yield
    return cores + 1  # the extra worker has a core whenever a test waits


def pytest_collection_finish() -> None:
    gc.freeze()  # the modules and the list of tests are never garbage


def pytest_sessionfinish() -> None:
    gc.collect()
    gc.freeze()  # pytest would search what is left five times more, for seconds each


@pytest.fixture(scope="session", autouse=True)
def node_compile_cache(tmp_path_factory: pytest.TempPathFactory) -> None:
    """Node.js would compile a peer each time it is started."""
    os.environ.setdefault("NODE_COMPILE_CACHE", str(tmp_path_factory.mktemp("node")))


@pytest.fixture(scope="session")
def warm_cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """With the catalogue of tools, which would cost every test's server two seconds to build."""
    folder = tmp_path_factory.mktemp("cache")
    load_catalogue(folder)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, warm_cache: Path) -> Path:
    shutil.copytree(warm_cache, tmp_path / "home/cache")
    for name in list(os.environ):
        if name.startswith(("SENDOFF_", "GIT_", "OTEL_")) or name.upper().endswith(("_PROXY", "_API_KEY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SENDOFF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))  # where the skill is installed

    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")

    # Child processes choose their keyring from these.
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.support.file_keyring.FileKeyring")
    monkeypatch.setenv("TEST_KEYRING_FILE", str(tmp_path / "keyring.json"))
    keyring.set_keyring(FileKeyring())

    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def stop_sandboxes(home: Path) -> Iterator[None]:
    with UNTIL_THE_TEST_ENDS:
        yield


@pytest.fixture
def no_keyring(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    keyring.set_keyring(NoKeyring())


@pytest.fixture
async def team(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> AsyncIterator[Team]:
    """For a test of git: a home folder in which it knows who the user is."""
    monkeypatch.setenv("HOME", str(tmp_path))
    made = Team(tmp_path)
    yield made
    await made.close()


@pytest.fixture
def start_api() -> Iterator[Callable[[], Api]]:
    """For a test that needs more origins than `api`."""
    with ExitStack() as running:
        yield lambda: running.enter_context(Api())


@pytest.fixture
def api(start_api: Callable[[], Api]) -> Api:
    return start_api()


@pytest.fixture
def models() -> Iterator[ModelServer]:
    """Models that a person has set up, all on one loopback server."""
    with ModelServer() as server:
        server.set_up()
        yield server


@pytest.fixture
async def project(tmp_path: Path) -> AsyncIterator[Project]:
    made = Project(tmp_path / "workspace")
    yield made
    await made.close()


@pytest.fixture
async def sample(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> AsyncIterator[Project]:
    """The demo's workspace, on a running demo API."""
    for name, value in demo_workspace.SECRET_VARIABLES.items():
        monkeypatch.setenv(name, value)
    with demo_server.serving(port=0) as base_url:
        prepare_shop(tmp_path / "sample", base_url)
        made = Project(tmp_path / "sample")
        yield made
        await made.close()


@pytest.fixture
def character_tables(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """For fuzzing. Hypothesis takes seconds to make them, and each test has a new cache folder."""
    monkeypatch.setenv("HYPOTHESIS_STORAGE_DIRECTORY", str(tmp_path_factory.getbasetemp() / "hypothesis"))
