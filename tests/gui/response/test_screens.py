import json
import ssl

import pytest
import trustme
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter
from PySide6.QtTest import QTest

from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.gui.response.reading import PARTS, PING, Receive, cell_place, menu_at, rows_of, send_again
from tests.support.api import Api, Reply
from tests.support.project import Project
from tests.support.streams import event_source

pytestmark = pytest.mark.screens

NAMES = ("Desk lamp", "Notebook, dotted", "Café crème mug ☕", "Fountain pen", "Monitor arm", "Cable tidy")
COOKIES = [
    ("Set-Cookie", "session=9f2c41d07be5; Path=/; HttpOnly; SameSite=Lax"),
    ("Set-Cookie", "theme=dark; Max-Age=31536000"),
]
CHECKS = """\
extract: {firstSku: "$.items[0].sku"}
assertions: [{type: status, expected: 200}, {type: equals, path: $.total, expected: 25}]
"""
PAGE = """<!doctype html><html><head><title>Shop</title><style>h1 { color: #1b5fcc }</style></head>
<body><h1>We are closed for maintenance</h1><p>The shop is back at <b>06:00 UTC</b>.</p>
<ul><li>Orders are safe</li><li><a href="/status">Follow the status</a></li></ul></body></html>"""


def catalogue(price: float = 12.5) -> dict[str, object]:
    items = [
        {
            "id": 1001 + index,
            "sku": f"A-{index + 1}",
            "name": NAMES[index % len(NAMES)],
            "price": price + index if index < 2 else 4.25 * index,
            "inStock": index % 3 != 1,
            "tags": ["office", "new"][: index % 3],
            "size": {"width": 20 + index, "unit": "cm"} if index % 4 else None,
        }
        for index in range(24)
    ]
    return {"total": 24, "nextPage": None, "items": items}


def test_json(receive: Receive, camera: Camera, api: Api):
    person = receive(catalogue(), COOKIES, CHECKS)
    menu = menu_at(person, "Response body", '"Desk lamp"')
    camera.shoot(person, "response-menu")
    menu.close()

    person.click("Search the body")
    person.type("Find in the text", "price")
    person.sees("1 of 24")
    camera.shoot(person, "response-search")
    person.click("Close the search")

    person.click("Tree")
    for name in ("items", "1"):
        person.click_in_tree(name)
    camera.shoot(person, "response-tree")

    person.click("Table")
    person.sees("24 rows")
    camera.shoot(person, "response-table")

    person.click("Pretty")
    person.click("Filter by JSONPath")
    person.type("JSONPath", "$.items[?@.price > 90].name")
    person.sees("2 matches")
    camera.shoot(person, "response-filter")

    for part in ("Headers", "Cookies", "Checks"):
        person.open_tab(PARTS, part)
        camera.shoot(person, f"response-{part.lower()}")

    send_again(person, api, Reply(catalogue(14) | {"currency": "EUR"}, headers={"X-Cache": "miss"}))
    person.open_tab(PARTS, "Compare")
    person.sees("3 fields of the body changed")
    camera.shoot(person, "response-compare")


def test_other_bodies(receive: Receive, camera: Camera, api: Api):
    script = 'testScript: console.log("bytes", pm.response.size().body); console.warn("closed")'
    person = receive(PAGE, {"Content-Type": "text/html"}, script)
    person.open_tab(PARTS, "Console")
    camera.shoot(person, "response-console")
    person.open_tab(PARTS, "Body")
    camera.shoot(person, "response-html")
    person.click("Preview")
    camera.shoot(person, "response-preview")

    image, buffer = QImage(320, 320, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(Qt.GlobalColor.transparent)
    wash = QLinearGradient(0, 0, 320, 320)
    wash.setStops([(0, QColor("#5b4fe6")), (1, QColor("#ff7d82"))])
    with QPainter(image) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(wash)
        painter.drawEllipse(image.rect())
    image.save(buffer, "PNG")
    send_again(person, api, Reply(buffer.data().data(), headers={"Content-Type": "image/png"}))
    person.sees("320 by 320")
    camera.shoot(person, "response-image")
    person.click("Hex")
    camera.shoot(person, "response-hex")

    person.open_tab(PARTS, "Checks")
    camera.shoot(person, "response-unchecked")


def test_a_stream(open_request: OpenRequest, camera: Camera):
    prices = (json.dumps({"sku": f"A-{n}", "price": 10 + n / 4, "currency": "EUR"}) for n in range(6))
    with event_source("".join(f"event: price\ndata: {price}\n\n" for price in prices)) as source:
        person = open_request(f"url: {source.url}/prices")
        person.click("Send")
        grid = person.find("Messages")
        person.wait_for(lambda: len(rows_of(grid)) == 6)
        QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=cell_place(grid, 2, 1))
        camera.shoot(person, "response-stream")


def test_the_timeline(open_request: OpenRequest, camera: Camera, api: Api, shop: Project):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    shop.write({"ca.pem": authority.cert_pem.bytes()})
    with Api(context) as secure:
        api.on("/ping", Reply(status=307, headers={"Location": f"{secure.url}/v2/ping"}))
        person = open_request(PING + "settings: {caFiles: [ca.pem]}")
        person.click("Send")
        person.open_tab(PARTS, "Timeline")
        for text in (f"{secure.url}/v2/ping", "Valid until", "TLSv1"):
            person.sees(text)
        camera.shoot(person, "response-timeline")
