from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.response.reading import Receive, png, shows_colour
from tests.support.api import Api


@pytest.fixture
def red(tmp_path: Path) -> Path:
    (file := tmp_path / "red.png").write_bytes(png("red"))
    return file


def test_an_image_is_shown_whatever_its_declared_type_and_saved_byte_for_byte(
    receive: Receive, tmp_path: Path
):
    picture = png("teal")
    disposition = 'attachment; filename="../../logo.png"'
    person = receive(
        picture, {"Content-Type": "application/octet-stream", "Content-Disposition": disposition}
    )
    person.sees("PNG, 64 by 48 pixels")
    assert shows_colour(person.find("Response image"), "teal")

    person.click("Hex")
    person.sees("00000000  89 50 4e 47 0d 0a 1a 0a")
    person.click("Save the body as it arrived to a file")
    assert (
        Path(person.wait_for(lambda: person.window.findChild(QFileDialog)).selectedFiles()[0]).name
        == "logo.png"
    )
    person.pick_file(tmp_path / "kept.png")

    person.sees("as kept.png")
    assert (tmp_path / "kept.png").read_bytes() == picture


def test_a_page_shows_its_text_and_loads_nothing(receive: Receive, api: Api, red: Path, tmp_path: Path):
    (sheet := tmp_path / "red.css").write_text("td { background: red }")
    page = (
        f'<html><head><link rel="stylesheet" type="text/css" href="{sheet}">'
        f"<style>@import url({sheet});</style>"
        f'<script>document.write("ran")</script></head><body background="{red}"><img src="{red.as_uri()}">'
        f'<img src="{api.url}/pixel"><iframe src="{api.url}/frame"></iframe>'
        f'<table width="100%"><tr><td style="background-image: url({red})">Closed</td></tr></table>'
    )
    person = receive(page, {"Content-Type": "text/html"})

    person.click("Preview")

    preview = person.find("Page preview")
    assert preview.toPlainText().strip() == "Closed"
    assert not shows_colour(preview, "red")
    assert [seen.path for seen in api.received] == ["/ping"]


def test_tables_within_tables_are_shown_as_plain_blocks(receive: Receive):
    person = receive("<html>" + "<table><tr><td>" * 60 + "Your receipt", {"Content-Type": "text/html"})

    person.click("Preview")

    person.sees("Your receipt")
    assert not person.find("Page preview").document().rootFrame().childFrames()


def test_a_drawing_is_shown_without_the_files_that_it_names(receive: Receive, red: Path):
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
        ' width="90" height="90">'
        f'<rect width="90" height="90" fill="teal"/><image x:href="{red}" width="64" height="48"/></svg>'
    )
    person = receive(drawing, {"Content-Type": "image/svg+xml"})

    person.sees("SVG, 90 by 90 pixels")

    assert shows_colour(person.find("Response image"), "teal")
    assert not shows_colour(person.find("Response image"), "red")


def test_a_damaged_image_says_so(receive: Receive):
    receive("<svg><rect></svg>", {"Content-Type": "image/svg+xml"}).sees("This image cannot be shown")
