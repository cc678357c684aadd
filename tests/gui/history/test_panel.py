import asyncio

from tests.gui.person import OpenRequest
from tests.support.api import Api, Reply
from tests.support.process import sendoff
from tests.support.project import AGENT, Project


def test_history_opens_an_earlier_response(open_request: OpenRequest, api: Api):
    api.on("/ping", Reply("pong"))
    person = open_request('url: "{{baseUrl}}/ping"')
    person.click("Send")
    person.sees("pong")

    person.click("History")
    person.click_in_list("History entries", 1)

    person.sees("Sent from the app")
    person.sees("pong")
    person.click("Open the request")
    person.find("Address")


def test_what_others_send_shows_by_itself_with_who_sent_it(
    open_request: OpenRequest, shop: Project, api: Api
):
    async def send_as_an_agent() -> None:
        await shop.call("send_request", AGENT, url=f"{api.url}/by-agent")
        await shop.close()

    person = open_request('url: "{{baseUrl}}/ping"')
    person.click("History")
    person.sees("Nothing sent yet")

    sendoff("send", "ping", "-w", shop.root)
    asyncio.run(send_as_an_agent())
    person.wait_for(lambda: len(person.rows_of("History entries")) == 3)
    assert person.rows_of("History entries")[0] == "Today"

    person.choose("Sent by", "test agent")
    person.wait_for(lambda: len(person.rows_of("History entries")) == 2)
    person.click_in_list("History entries", 1)
    person.sees("Sent by the agent test agent")


def test_history_is_cleared_only_with_consent(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/ping"')
    person.click("Send")
    person.click("History")
    person.find("History entries")

    person.click("Clear history")
    person.answer("Cancel")
    assert len(person.rows_of("History entries")) == 2

    person.click("Clear history")
    person.sees("for good")
    person.answer("Go ahead")
    person.sees("Nothing sent yet")


def test_an_entry_becomes_a_new_request_without_its_secrets(
    open_request: OpenRequest, shop: Project, api: Api
):
    headers = ("-H", "X-Api-Key: key-0123456789", "-H", "X-Trace: 7")
    sendoff("send", f"{api.url}/orders?page=2", "-d", '{"price": 1.10}', *headers, "-w", shop.root)
    person = open_request("url: x")

    person.click("History")
    person.click_in_list("History entries", 1)
    person.click("Edit a copy")
    person.sees("Secrets were masked")
    person.press("Ctrl+Return")

    person.sees("200 OK")
    first, again = api.received
    assert (again.method, again.target, again.body) == ("POST", "/orders?page=2", b'{"price": 1.10}')
    assert set(first.headers) ^ set(again.headers) == {("X-Api-Key", "key-0123456789")}
