import pytest

from sendoff.gui.actions import Command
from sendoff.operations.areas.cookies import set_cookie
from sendoff.operations.areas.secrets import set_secret
from sendoff.operations.areas.variables import set_current_value
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.project import Project

pytestmark = pytest.mark.screens

STAGING = """
    name: Staging
    secrets: [password, signingKey]
    variables:
      baseUrl: https://staging.shop.example
      authUrl: https://login.shop.example
      ordersUrl: "{{baseUrl}}/orders"
      username: demo
      region: ""
      apiKey: sk-test-51Hx9
"""


async def test_environments(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"environments/staging.yaml": STAGING})
    await showcase.run(set_secret, environment="Staging", name="password", value="correct horse")
    await showcase.run(set_current_value, environment="Staging", name="username", value="ada")
    await showcase.run(set_current_value, environment="Staging", name="orderId", value="1042")
    for domain, name in (("shop.example", "session"), ("shop.example", "cart"), ("localhost", "theme")):
        cookie = {"domain": domain, "name": name, "secure": name == "session", "expires": "2035-01-31"}
        await showcase.run(set_cookie, cookie=cookie, value="5f2b9c")
    await showcase.close()

    person = launch(showcase.root)
    person.find("Address")
    person.command(Command.SHOW_ENVIRONMENTS)
    person.click_in_list("Environment list", 2)
    person.sees("looks like a credential")
    camera.shoot(person, "environment")
    person.open_tab("Kinds of variables", "Secrets")
    person.sees("In your keyring")
    camera.shoot(person, "environment-secrets")
    person.open_tab("Kinds of variables", "Current values")
    person.sees("1042")
    camera.shoot(person, "environment-values")

    person.click_in_list("Environment list", 1)
    person.sees("A send that can change data asks first")
    camera.shoot(person, "environment-production")
    person.click("Workspace and global variables")
    person.sees("They apply in every environment")
    person.open_tab("Kinds of variables", "Secrets")
    camera.shoot(person, "workspace-variables")

    person.click("Compare environments")
    person.sees("Missing")
    camera.shoot(person, "matrix")
    person.command(Command.SHOW_COOKIES)
    person.sees("session")
    camera.shoot(person, "cookies")
    person.click("New cookie…")
    person.type("Domain", "shop.example")
    person.answer("Keep it")
    person.sees("needs a name and a domain")
    camera.shoot(person, "cookie-form")
