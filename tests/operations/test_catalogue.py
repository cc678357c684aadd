"""Start-up is lazy."""

import subprocess
import sys

import pytest

from sendoff.cli.main import sendoff as root_command
from sendoff.operations.catalogue import load_catalogue
from tests.support.agents import Wire


def modules_imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "sendoff", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("command", [[], *([name] for name in root_command.commands)], ids=str)
def test_help_imports_no_pydantic_qt_or_mcp(command):
    imported = modules_imported_by(*command, "--help")

    assert "click" in imported
    assert not imported & {"pydantic", "PySide6", "mcp", "rich"}


def test_listing_tools_from_the_cache_imports_no_capability_and_no_qt(project, monkeypatch):
    with Wire(project.root) as first:
        first.shake_hands()
        built = first.request("tools/list")

    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with Wire(project.root) as second:
        second.shake_hands()
        assert second.request("tools/list") == built
        imported = second.stderr

    assert "sendoff.operations.catalogue" in imported
    for module in ("sendoff.operations.areas", "sendoff.engine.pipeline", "PySide6", "keyring", "ruamel"):
        assert module not in imported


def test_a_damaged_cache_is_rebuilt(tmp_path):
    tools = load_catalogue(tmp_path / "cache")
    (cache,) = (tmp_path / "cache").iterdir()
    cache.write_text('{"cut sho')
    load_catalogue.cache_clear()

    assert load_catalogue(tmp_path / "cache") == tools
    assert cache.read_text().endswith("}")
