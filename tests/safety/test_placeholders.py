"""A credential that is typed into a request becomes a variable."""

import json

import pytest

from sendoff.model.documents import Request
from sendoff.model.errors import ConsentRequiredError
from sendoff.model.settings import ClientCertificate, HttpSettings
from sendoff.safety.names import CredentialNames
from sendoff.safety.placeholders import Placeholders
from tests.support.project import AGENT

KEY = "abc123typed"


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ({"headers": {"Authorization": f"Bearer {KEY}"}}, "token"),
        ({"headers": {"X-API-Key": KEY}}, "apiKey"),
        ({"headers": {"Cookie": f"sid={KEY}"}}, "sid"),
        ({"url": f"http://localhost/?access_token={KEY}"}, "accessToken"),
        ({"url": f"http://ada:{KEY}@localhost/"}, "password"),
        ({"body": json.dumps({"client_secret": KEY})}, "clientSecret"),
        ({"auth": {"type": "basic", "username": "ada", "password": KEY}}, "password"),
        ({"auth": {"type": "apikey", "name": "k", "value": KEY}}, "apiKey"),
    ],
)
async def test_it_is_never_written(project, parts, name):
    arguments = {"collection": "c", "create": True, "name": "a", "url": "http://localhost/"} | parts

    saved = await project.call("save_request", AGENT, **arguments)

    assert [placeholder["name"] for placeholder in saved["placeholders"]] == [name]
    assert "{{" + name + "}}" in project.read("collections/c/a.yaml")
    assert KEY not in project.read("collections/c/a.yaml")


async def test_it_never_takes_the_name_of_another_secret(sample):
    saved = await sample.call("save_request", collection="Shop", url=f"http://ada:{KEY}@localhost/")

    assert saved["placeholders"][0]["name"] == "password2"


async def test_one_in_a_hand_written_file_is_sent_but_not_shown(project, api):
    project.write({"collections/c/a.yaml": {"url": f"{api.url}/?token={KEY}", "headers": {"X-Api-Key": KEY}}})

    results = [
        await project.call("get_request", AGENT, collection="c", request="a"),
        await project.call("list_requests", AGENT),
        await project.call("send_request", AGENT, request="a"),
    ]

    assert api.received[0].header("X-Api-Key") == KEY
    assert KEY not in json.dumps(results)
    assert (await project.call("list_requests", AGENT, query=KEY[:5]))["items"] == []


async def test_it_never_takes_the_name_of_an_extracted_value(sample):
    saved = await sample.call("save_request", collection="Shop", url=f"http://localhost/?access_token={KEY}")

    assert saved["placeholders"][0]["name"] == "accessToken2"


async def test_sending_back_what_was_shown_does_not_erase_one_unasked(project):
    project.write({"collections/c/a.yaml": {"url": "x", "body": json.dumps({"password": KEY})}})
    named = {"collection": "c", "request": "a"}
    shown = await project.call("get_request", AGENT, **named)

    await project.call("update_request", AGENT, **named, url="y")
    with pytest.raises(ConsentRequiredError, match="erase a credential"):
        await project.call("update_request", AGENT, **named, body=shown["body"])

    assert KEY in project.read("collections/c/a.yaml")


async def test_the_shared_key_of_a_jwt_check_is_not_shown(project):
    project.write({"collections/c/a.yaml": {"url": "x", "assertions": [{"type": "jwt", "key": KEY}]}})

    (check,) = (await project.call("get_request", AGENT, collection="c", request="a"))["checks"]

    assert check["key"] == "{{signingKey}}"


def test_a_proxys_password_and_a_certificates_passphrase_become_variables():
    certificate = ClientCertificate(host="*", cert="client.pem", passphrase="opensesame")
    settings = HttpSettings(proxy=f"http://ada:{KEY}@localhost:3128", client_certificates=(certificate,))

    safe = Placeholders(CredentialNames()).request(Request(url="x", settings=settings)).settings

    assert safe.proxy == "http://ada:{{password}}@localhost:3128"
    assert safe.client_certificates[0].passphrase == "{{passphrase}}"
