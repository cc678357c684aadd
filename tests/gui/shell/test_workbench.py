from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests.gui.person import OpenRequest, name_of
from tests.support.project import Project


def test_changes_on_disk_show_by_themselves(open_request: OpenRequest, shop: Project):
    person = open_request("url: first")
    shop.write(
        {
            "collections/shop/ping.yaml": "url: second",
            "collections/shop/typo.yaml": "url: x\nmethd: GET",
            "environments/staging.yaml": "name: Staging",
        }
    )

    person.sees("second")
    person.wait_for(lambda: person.find("Environment").findText("Staging") > 0)
    person.click_in_tree("typo")
    person.sees('typo.yaml:2: Unknown key "methd"')

    shop.write({"collections/shop/typo.yaml": "url: repaired"})
    person.wait_for(lambda: person.tabs() == ["ping", "typo"])
    person.sees("repaired")


def test_the_tab_key_reaches_every_control_and_each_has_a_name(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/:id"\njson: {}\nassertions: [{type: status, expected: 200}]')
    person.click("Send")
    person.sees("200 OK")

    for section in person.tabs("Parts of the request"):
        person.open_section(section)
        controls = {widget for widget in person.visible() if widget.focusPolicy() & Qt.FocusPolicy.TabFocus}
        reached = set()
        for _ in controls:
            person.press("Tab")
            focused = QApplication.focusWidget()
            group = focused.group() if isinstance(focused, QAbstractButton) else None
            reached.update(group.buttons() if group else [focused])  # arrow keys go on within a group

        assert [name_of(widget) for widget in controls - reached] == []
        assert all(map(name_of, controls))
