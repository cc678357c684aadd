import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.camera import Camera
from tests.gui.person import Launch, Person
from tests.support.project import Project

pytestmark = pytest.mark.screens

REFUND = """\
name: Refund order
description: |
  Gives money back for an order that has been **paid**.

  ## Rules

  - The `amount` is at most what was paid.
  - A refund cannot be undone. See the [policy](https://shop.example/refunds).
method: POST
url: "{{baseUrl}}/orders/:id/refunds?notify=true"
pathParams: { id: "{{orderNumber}}" }
params: [{ name: currency, value: EUR }, { name: dryRun, value: "true", enabled: false }]
headers: { Idempotency-Key: "{{$guid}}" }
cookies: { customer: "{{username}}" }
auth: { type: oauth2, grant: client_credentials, tokenUrl: "{{baseUrl}}/oauth/token", clientId: shop }
json: { amount: 19.90, reason: Damaged in the post, lines: [{ sku: A-1, quantity: 2 }], by: "{{username}}" }
extract: { refundId: $.id }
assertions: [{ type: status, expected: 201 }, { type: equals, path: $.amount, expected: 19.90 }]
testScript: |
  // A refund never exceeds what was asked for.
  pm.test("is in full", () => {
    pm.expect(pm.response.json().amount).to.equal(19.9);
  });
settings: { timeout: 5s }
"""
EXAMPLES = """\
examples:
  - name: Refunded
    status: 201
    statusText: Created
    body: '{"id":"re_81","amount":19.90,"state":"pending"}'
    request: { url: x }
"""
FILE = "collections/shop/refund.yaml"


@pytest.fixture
def person(showcase: Project, launch: Launch) -> Person:
    collection = "collections/shop/_collection.yaml"
    showcase.write(
        {
            FILE: REFUND,
            "collections/shop/refund.examples.yaml": EXAMPLES,
            collection: showcase.read(collection) + "headers: { Accept: application/json }\n",
        }
    )
    person = launch(showcase.root)
    person.click_in_tree("Refund order")
    person.sees("1 script is not trusted")
    return person


def test_every_section(person: Person, camera: Camera):
    person.click("Review…")
    person.sees("Trust this script?")
    camera.shoot(person, "request-trust")
    person.answer("Trust")
    person.wait_for(lambda: not person.all_named("Review…"))

    for title in person.tabs("Parts of the request"):
        person.open_section(title)
        person.sees({"Auth": "No token yet", "Examples": "re_81"}.get(title, ""))
        camera.shoot(person, f"request-{title.lower()}")


def test_bodies_and_notices(person: Person, camera: Camera, showcase: Project):
    person.type("Request body", '{"password": "correct horse", "amount": }')
    person.click("Find")
    person.type("Find in the editor", "amount")
    showcase.write({FILE: REFUND.replace("POST", "PUT")})
    for text in ("Invalid JSON", "A credential is typed", "changed on disk"):
        person.sees(text)
    camera.shoot(person, "request-notices")
    person.click("Take the new version")

    person.choose("Body type", "Multipart form")
    person.type("Part name", "receipt")
    person.choose("Part kind", "File")
    person.type("Part value", "files/receipt.pdf")
    person.wait_for(lambda: not person.all_named("Make it a secret"))
    camera.shoot(person, "request-multipart")

    person.choose("Body type", "GraphQL")
    person.type("GraphQL query", "query Orders($first: Int!) { orders(first: $first) { id total } }")
    person.click("Format")
    person.type("GraphQL variables", '{"first": 10}')
    camera.shoot(person, "request-graphql")

    person.type("Address", "{{")
    person.wait_for(QApplication.activePopupWidget)
    camera.shoot(person, "request-completion")
