import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.person import OpenRequest
from tests.support.api import Api

PING = 'url: "{{baseUrl}}/ping"\nassertions: [{type: status, expected: 200}]\n'


@pytest.mark.parametrize(
    "command",
    [
        "curl -X PUT URL \\\n  -H 'X-Tag: a' -d hello",
        'fetch("URL", {method: "PUT", headers: {"X-Tag": "a"}, body: "hello"})',
        "Invoke-RestMethod -Uri URL -Method Put -Headers @{'X-Tag' = 'a'} -Body 'hello'",
        "http --raw hello PUT URL X-Tag:a",
    ],
)
def test_a_command_pasted_into_a_new_request_fills_it_in(open_request: OpenRequest, api: Api, command: str):
    person = open_request(PING)
    person.press("Ctrl+N")

    person.paste("Address", command.replace("URL", f"{api.url}/notes"))

    person.sees("/notes")
    person.click("Send")
    person.sees("200 OK")
    (seen,) = api.received
    assert (seen.method, seen.path, seen.header("X-Tag"), seen.body) == ("PUT", "/notes", "a", b"hello")


def test_a_command_replaces_a_request_only_when_told_to(open_request: OpenRequest, api: Api):
    person = open_request(PING)
    command = f"curl {api.url}/notes --limit-rate 1k"

    person.paste("Address", command)
    person.answer("Open in a new tab")
    person.sees("--limit-rate")
    assert person.tabs() == ["ping", f"127.0.0.1:{api.server_port}/notes, unsaved"]

    person.open_tab("Open documents", "ping")
    person.paste("Address", command)
    person.answer("Replace")
    person.sees("/notes")
    person.click("Send")
    person.sees("1 check passed")
    assert api.received[0].path == "/notes"


def test_an_address_is_pasted_as_text_and_an_unreadable_command_changes_nothing(open_request: OpenRequest):
    person = open_request('url: ""')

    person.paste("Address", "{{baseUrl}}/search?q=curl http\n")
    person.paste("Address", "ls -l")

    person.sees("The snippet has no request in it")
    assert person.find("Address").text == "{{baseUrl}}/search?q=curl http"


@pytest.mark.parametrize(
    ("language", "call"),
    [("cURL", "curl "), ("Python", "httpx"), ("fetch", "fetch("), ("PowerShell", "Invoke-")],
)
def test_the_draft_is_copied_as_code(open_request: OpenRequest, api: Api, language: str, call: str):
    person = open_request(PING)
    person.type("Address", "{{baseUrl}}/unsaved")

    person.pick_from_menu("Copy as", language)

    person.sees(f"Copied as {language}")
    assert call in QApplication.clipboard().text()
    assert f"{api.url}/unsaved" in QApplication.clipboard().text()
