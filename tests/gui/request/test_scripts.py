from pathlib import Path

import pytest
import yaml
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication

from tests.gui.person import OpenRequest
from tests.support.api import Api
from tests.support.project import Project

RESPONSE = "Parts of the response"
MEASURES_SECRET = 'pm.request.headers.add({key: "X-Length", value: `${pm.variables.get("pin").length}`});'
SECRET = "fourteen-chars"


def ping(**fields: str) -> str:
    return yaml.safe_dump({"url": "{{baseUrl}}/ping", **fields})


@pytest.fixture
def pin(shop: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_PIN", SECRET)
    manifest = yaml.safe_load(shop.read("workspace.json"))
    shop.write({"workspace.json": manifest | {"secrets": ["pin"]}})


def test_the_console_has_logs_side_requests_and_the_line_that_failed(open_request: OpenRequest, api: Api):
    script = (
        'console.warn("<b>low</b> stock");\n'
        'pm.test.skip("later");\n'
        'await pm.sendRequest("{{baseUrl}}/audit");\n'
        "missing();"
    )
    person = open_request(ping(testScript=script))

    person.click("Send")

    person.sees("1 script failed")
    person.open_tab(RESPONSE, "Console")
    for text in ("<b>low</b> stock", f"GET {api.url}/audit", "4 | missing();"):
        person.sees(text)
    person.open_tab(RESPONSE, "Checks")
    person.sees("later")


@pytest.mark.parametrize(
    ("script", "shown"), [("pm.execution.skipRequest()", "A script skipped it"), ("oops()", "1 | oops()")]
)
def test_a_request_that_a_script_held_back_says_why(
    open_request: OpenRequest, api: Api, script: str, shown: str
):
    person = open_request(ping(preRequestScript=script))

    person.click("Send")

    person.sees(shown)
    assert not api.received


def test_a_visualisation_shows_its_text_and_loads_nothing(
    open_request: OpenRequest, api: Api, tmp_path: Path
):
    picture = QImage(64, 64, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(str(red := tmp_path / "red.png"))
    template = (
        f'<img src="{red}"><img src="{api.url}/pixel">'
        f'<table background="{red}" width="100%"><tr><td>{{{{word}}}}</td></tr></table>'
    )
    person = open_request(ping(testScript=f"pm.visualizer.set({template!r}, {{word: 'Totals'}})"))
    person.click("Send")

    person.open_tab(RESPONSE, "Visual")

    page = person.find("Visualisation")
    assert page.toPlainText().strip() == "Totals"
    drawn = page.grab().toImage()
    assert all(drawn.pixelColor(x, y) != QColor("red") for x in range(0, 200, 4) for y in range(0, 200, 4))
    assert [seen.path for seen in api.received] == ["/ping"]


@pytest.mark.usefixtures("pin")
def test_a_typed_script_is_trusted(open_request: OpenRequest, api: Api):
    person = open_request(ping())
    person.open_section("Scripts")
    person.type("Pre-request script", MEASURES_SECRET)

    person.click("Send")

    person.sees("200 OK")
    assert api.received[0].header("X-Length") == str(len(SECRET))


@pytest.mark.usefixtures("pin")
def test_scripts_from_files_are_trusted_one_by_one_once_shown(
    open_request: OpenRequest, shop: Project, api: Api
):
    shop.write({"collections/shop/_collection.yaml": {"name": "Shop", "preRequestScript": MEASURES_SECRET}})
    person = open_request(ping(testScript="// plain\N{RIGHT-TO-LEFT OVERRIDE}"))
    person.sees("2 scripts are not trusted")
    person.click("Send")
    person.sees("200 OK")

    person.click("Review…")
    person.sees(MEASURES_SECRET)
    person.answer("Trust")
    person.sees("// plain\\u202e")
    person.answer("Skip")

    person.sees("1 script is not trusted")
    assert QApplication.activeModalWidget() is None
    person.click("Send")
    person.wait_for(lambda: len(api.received) == 2)
    assert [seen.header("X-Length") for seen in api.received] == [str(len("{{pin}}")), str(len(SECRET))]
