import pytest

from sendoff.model.documents import Environment
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.settings import Limits
from sendoff.workspace.home import Home, KnownWorkspace
from sendoff.workspace.workspace import Workspace, locate


def test_a_new_workspace_keeps_its_local_state_out_of_git(tmp_path):
    made = Workspace.create(tmp_path / "shop", Limits())

    assert (made.manifest().format, made.manifest().name) == (1, "shop")
    assert (tmp_path / "shop/.sendoff/.gitignore").read_text() == "*\n"
    with pytest.raises(UsageError, match="already a workspace"):
        Workspace.create(tmp_path / "shop", Limits())


@pytest.mark.parametrize("manifest", [{"format": 2, "futureKey": 1}, {"format": 2}, {"format": "2"}])
def test_a_newer_format_is_neither_opened_nor_edited(project, workspace, manifest):
    project.write({"workspace.json": manifest})

    with pytest.raises(UsageError, match="uses workspace format 2"):
        Workspace(project.root, Limits())
    with pytest.raises(UsageError, match="uses workspace format 2"):
        workspace.edit_manifest(lambda stored: stored.replace(name="New"))


def test_a_misspelt_key_of_the_manifest_is_reported_with_its_line(project):
    project.write({"workspace.json": '{\n  "format": 1,\n  "variabels": {}\n}'})
    with pytest.raises(BrokenFileError, match=r'workspace.json:3: Unknown key "variabels"'):
        Workspace(project.root, Limits())


def test_the_active_environment_outlives_the_process_but_not_its_file(project, workspace):
    workspace.activate(workspace.environments.add(Environment(name="Staging")))
    reopened = Workspace(project.root, Limits())

    assert reopened.environment(None).name == "Staging"
    assert reopened.environment("") is None
    (project.root / "environments/staging.yaml").unlink()
    assert reopened.environment(None) is None
    reopened.close()


def test_a_workspace_is_found_from_below_by_name_or_as_the_last_one_opened(project, monkeypatch):
    home = Home()
    assert locate(None, home) is None

    home.remember(KnownWorkspace(name="Test", path=str(project.root)))
    assert locate(None, home) == locate("test", home) == project.root
    assert locate(str(project.root / "workspace.json"), home) == project.root
    with pytest.raises(UsageError, match="neither a folder"):
        locate("other", home)

    project.write({"inner/workspace.json": {"format": 1}, "inner/below/file": ""})
    monkeypatch.chdir(project.root / "inner/below")
    assert locate(None, home) == project.root / "inner"


def test_a_persons_settings_are_read_with_blank_sections(home):
    (home / "settings.yaml").write_text("http:\n  # proxy: none for now\nlimits:\n  nesting: 300\n")
    assert Home().settings.as_written() == {"limits": {"nesting": 300}}
