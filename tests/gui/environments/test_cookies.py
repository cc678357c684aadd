from sendoff.gui.actions import Command
from tests.gui.environments.hands import click_cell, fill_in, press_in
from tests.gui.person import Person
from tests.support.api import Api, Reply
from tests.support.project import Project


def cookies_sent(person: Person, api: Api) -> str | None:
    sent = len(api.received)
    person.open_tab("Open documents", "Ping")
    person.click("Send")
    person.wait_for(lambda: len(api.received) > sent and person.all_named("Send"))
    person.command(Command.SHOW_COOKIES)
    return api.received[-1].header("Cookie")


def test_a_cookie_is_hidden_shown_edited_and_deleted(person: Person, api: Api):
    api.on("/ping", Reply("ok", headers={"Set-Cookie": "session=from-the-server; HttpOnly"}))
    cookies_sent(person, api)
    api.on("/ping", Reply("ok"))
    person.sees("127.0.0.1\nsession | •••••••• | / | Never | HttpOnly")
    person.click("Show values")
    person.sees("session | from-the-server")

    click_cell(person, "Cookies", 1)
    press_in(person, "Cookies", "Return")
    fill_in(person, "Keep it", Name="sid")
    person.sees("127.0.0.1\nsid | from-the-server | / | Never | HttpOnly")
    assert cookies_sent(person, api) == "sid=from-the-server"
    person.sees("sid | ••••••••")

    press_in(person, "Cookies", "Del")
    person.sees("No cookies in this jar")
    assert cookies_sent(person, api) is None


def test_each_jar_is_filled_and_cleared_by_itself(person: Person, shop: Project, api: Api):
    provider = {"auth": {"type": "bearer", "token": "x"}, "senders": {"admin": {}, "viewer": {}}}
    manifest = {
        "format": 1,
        "id": "test",
        "variables": {"baseUrl": api.url},
        "authProviders": {"shop": provider},
    }
    shop.write({"workspace.json": manifest})
    person.choose("Environment", "Staging")
    person.command(Command.SHOW_COOKIES)
    person.sees("No cookies in this jar")
    for name in ("a", "b"):
        person.click("New cookie…")
        fill_in(person, "Keep it", Name=name, Value="1", Domain="127.0.0.1")
        person.sees(f"{name} | ••")
    assert cookies_sent(person, api) == "a=1; b=1"

    for choice, other, back in (
        ("Jar of the environment", "Jar of Live", "Jar of Staging"),
        ("Jar of the sender", "As shop/viewer", "The usual sender"),
    ):
        person.choose(choice, other)
        person.sees("No cookies in this jar")
        person.choose(choice, back)
        person.sees("2 cookies for 1 domain")

    person.click("Clear the jar")
    person.answer("Delete them")
    person.sees("No cookies in this jar")
