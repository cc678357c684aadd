"""How a bundle starts its parts. packaging/smoke tries the real one."""

import sys
from pathlib import Path

import pytest

from sendoff import processes
from sendoff.capture.child import missing
from sendoff.engine.extras import how_to_install
from sendoff.onboarding.launch import launch_for


@pytest.fixture
def bundle(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "mount/sendoff-app"))
    monkeypatch.delenv("APPDIR", raising=False)
    return tmp_path / "mount"


def test_a_bundle_runs_modules_through_its_worker(bundle: Path):
    for program, *arguments in (processes.module_command("a.b"), processes.bare_command("a.b")):
        assert (Path(program).with_suffix(""), arguments) == (bundle / "sendoff-worker", ["a.b"])


def test_the_window_gives_clients_the_console_program(bundle: Path):
    launch = launch_for(None)

    assert (Path(launch.command).with_suffix(""), launch.arguments) == (bundle / "sendoff", ["mcp-server"])


def test_an_app_image_names_its_file_only_to_other_programs(bundle: Path, monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setenv("APPDIR", str(bundle))
    monkeypatch.setenv("APPIMAGE", "/apps/Sendoff.AppImage")

    assert launch_for(None).command == "/apps/Sendoff.AppImage"
    assert Path(processes.own_command()[0]).parent == bundle


def test_another_programs_app_image_is_not_taken_for_ours(bundle: Path, monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setenv("APPDIR", str(bundle.with_name("editor")))
    monkeypatch.setenv("APPIMAGE", "/apps/Editor.AppImage")

    assert processes.lasting_command() == processes.own_command()


def test_a_bundle_does_not_speak_of_pip(bundle: Path):
    assert "Install Sendoff again" in how_to_install("grpc")
    assert "mitmdump is on the PATH" in missing().problem.hint
