import shutil
from pathlib import Path

import pytest

from sendoff.model.links import read_link
from tests.support import needs
from tests.support.process import sendoff
from tests.support.project import Project


@pytest.fixture
def shop(project: Project) -> Project:
    project.write({"collections/shop/health.yaml": "id: h1\nname: Health & more\nurl: x"})
    return project


@pytest.mark.parametrize(
    "item", ["Health & more", "shop / Health & more", "h1", "collections/shop/health.yaml"]
)
def test_any_name_of_an_item_gives_its_link(shop: Project, item: str):
    link = read_link(sendoff("open", item, "--link", "-w", shop.root).out)

    assert (link.ref.request_id, link.workspace_id) == ("h1", "test")


def test_a_link_to_an_unknown_workspace_is_refused():
    done = sendoff("open", "sendoff://open?kind=request&requestId=h1&workspace=elsewhere", "--link")

    assert done.code == 2
    assert "not opened on this machine" in done.err


def test_a_mistyped_name_gets_the_nearest(shop: Project):
    done = sendoff("open", "Helth & more", "-w", shop.root)

    assert done.code == 2
    assert '"Health & more"' in done.err


def test_links_are_registered_with_the_desktop(tmp_path: Path):
    needs(shutil.which("xdg-mime"), "xdg-utils")
    (tmp_path / "config").mkdir()
    folders = {"XDG_DATA_HOME": str(tmp_path / "data"), "XDG_CONFIG_HOME": str(tmp_path / "config")}

    assert sendoff("open", "--register", HOME=str(tmp_path), **folders).code == 0

    assert "x-scheme-handler/sendoff=sendoff-links.desktop" in (tmp_path / "config/mimeapps.list").read_text()
    assert "-m sendoff open -- %u" in (tmp_path / "data/applications/sendoff-links.desktop").read_text()
