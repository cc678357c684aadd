import json
import webbrowser
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import jwt
import pytest
import yaml

from sendoff.engine.auth.forms import describe_auth_types
from tests.gui.person import OpenRequest, Person
from tests.support.api import Api, Reply
from tests.support.project import Project

PING = 'url: "{{baseUrl}}/ping"\n'
TOKEN = Reply({"access_token": "issued-token", "token_type": "Bearer"})


def open_auth(open_request: OpenRequest, **auth: str) -> Person:
    person = open_request(PING + (yaml.safe_dump({"auth": auth}) if auth else ""))
    person.open_section("Auth")
    return person


def authorization_sent(person: Person, api: Api) -> str:
    person.click("Send")
    person.sees("200 OK")
    return api.received[-1].header("Authorization") or ""


def test_every_type_has_a_form(open_request: OpenRequest):
    person = open_auth(open_request)

    for known in describe_auth_types():
        person.choose("Auth type", known.label)
        if any(field.is_rare for field in known.fields):
            person.click("More options")

        for field in known.fields:
            if not field.shown_when and known.type != "provider":
                person.sees(field.label)


def test_a_form_shows_the_fields_that_its_choices_need_and_signs_with_them(
    open_request: OpenRequest, api: Api
):
    key = "k" * 64
    person = open_auth(open_request, type="jwt", algorithm="RS256")
    person.find("Private key")
    assert not person.all_named("Secret")

    person.choose("Algorithm", "HS512")
    person.type("Secret", key)
    person.type("Payload", '{"sub": "ada"}')
    person.type("Lifetime in seconds", "60")

    claims = jwt.decode(authorization_sent(person, api).split()[1], key, ["HS512"])
    assert (claims["sub"], claims["exp"] - claims["iat"]) == ("ada", 60)
    assert not person.all_named("Private key")


def test_a_request_is_sent_as_any_sender_of_the_provider_that_it_inherits(
    open_request: OpenRequest, shop: Project, api: Api
):
    senders = {"admin": {"token": "admin-token"}, "viewer": {"token": "viewer-token"}}
    providers = {"staff": {"auth": {"type": "bearer"}, "senders": senders}}
    shop.write(
        {
            "workspace.json": json.loads(shop.read("workspace.json")) | {"authProviders": providers},
            "collections/shop/_collection.yaml": {"auth": {"type": "provider", "name": "staff"}},
        }
    )
    person = open_auth(open_request)

    person.choose("Send as", "viewer")

    assert authorization_sent(person, api) == "Bearer viewer-token"
    assert person.tabs() == ["ping"]
    person.sees("sent as viewer")


def test_a_login_by_device_code_shows_the_code_and_can_be_cancelled(open_request: OpenRequest, api: Api):
    offer = {"device_code": "device", "user_code": "WXYZ-1234", "verification_uri": f"{api.url}/enter"}
    api.on("/device", Reply(offer))
    api.on("/token", Reply({"error": "authorization_pending"}, 400))
    person = open_auth(open_request, type="oauth2", clientId="app", tokenUrl="{{baseUrl}}/token")
    person.choose("Grant", "device code")
    person.type("Device authorisation URL", f"{api.url}/device")

    person.click("Get token")
    person.sees(f"WXYZ-1234 at\n{api.url}/enter")
    person.click("Cancel the login")

    person.find("Get token")
    assert "WXYZ-1234" not in person.everything_shown()


def test_a_login_in_the_browser_gives_the_token_that_is_then_sent(
    open_request: OpenRequest, api: Api, monkeypatch: pytest.MonkeyPatch
):
    def agree(url: str) -> None:
        asked = dict(parse_qsl(urlsplit(url).query))
        urlopen(f"{asked['redirect_uri']}?code=granted-code&state={asked['state']}").close()

    monkeypatch.setattr(webbrowser, "open", agree)
    api.on("/token", TOKEN)
    addresses = {"tokenUrl": "{{baseUrl}}/token", "authUrl": "{{baseUrl}}/authorize"}
    person = open_auth(open_request, type="oauth2", grant="authorization_code", clientId="app", **addresses)
    person.click("More options")
    person.type("Parameter name", "audience")
    person.type("Parameter value", "shop")

    person.click("Get token")

    person.sees("Has a token")
    assert b"audience=shop" in api.received[0].body
    assert authorization_sent(person, api) == "Bearer issued-token"


def test_a_token_is_got_shown_as_held_and_forgotten(open_request: OpenRequest, api: Api):
    api.on("/token", Reply({"access_token": "issued-token", "expires_in": 3600}))
    person = open_auth(open_request, type="oauth2", grant="client_credentials", clientId="app")
    person.click("Get token")
    person.sees("tokenUrl")

    person.type("Token URL", "{{baseUrl}}/token")
    person.sees("No token yet. Send fetches one.")
    person.click("Get token")
    person.sees("Has a token, until")
    assert "issued-token" not in person.everything_shown()
    assert authorization_sent(person, api) == "Bearer issued-token"
    assert [seen.path for seen in api.received] == ["/token", "/ping"]

    person.click("Forget it")
    person.sees("No token yet")
