import subprocess
import threading

from tests.gui.person import Launch, Person
from tests.gui.runner.rows import AREA, RESULTS, click_row, rows, sent
from tests.support.api import Api, Reply
from tests.support.process import COMMAND, sendoff
from tests.support.project import AGENT, Project


async def test_an_agents_older_run_is_opened_and_its_failures_rerun(
    stocked: Project, launch: Launch, api: Api
):
    api.on("/orders", Reply("out of stock", 503))
    await stocked.call("run_collection", AGENT, collection="Shop")
    api.on("/orders", Reply())
    await stocked.call("run_collection", collection="Shop", requests=["health"], iterations=260)
    await stocked.close()
    api.received.clear()
    person = launch(stocked.root)
    person.find("Send")
    person.press("Ctrl+3")

    click_row(person, AREA, "Shop, Clean")
    person.wait_for(lambda: len(rows(person, RESULTS)) == 260)
    person.type("Filter the runs", "findings")
    person.wait_for(lambda: len(rows(person, AREA)) == 2)
    click_row(person, AREA, "Shop, Findings")
    person.sees("test agent")
    click_row(person, RESULTS, "orders / list")
    person.sees("out of stock")

    person.click("Rerun failed")

    person.sees("Clean")
    assert sent(api) == ["/orders"]


def test_a_run_in_the_terminal_is_followed_as_it_goes(person: Person, shop: Project, api: Api):
    released = threading.Event()
    api.on("/orders", lambda _: released.wait(60) and Reply())
    person.press("Ctrl+3")

    with subprocess.Popen([*COMMAND, "run-collection", "Shop", "--silent", "-w", str(shop.root)]):
        try:
            click_row(person, AREA, "Shop, Running")
            person.sees("1 so far")
            assert not person.all_named("Stop")
        finally:
            released.set()

    person.sees("Clean")
    assert rows(person, RESULTS) == ["health", "orders / list"]
    assert person.all_named("Run again")


def test_a_run_with_values_that_were_not_kept_is_not_offered_again(person: Person, shop: Project):
    sendoff("run-collection", "Shop", "--env-var", "region=eu", "-w", shop.root)
    person.press("Ctrl+3")

    click_row(person, AREA, "Shop, Clean")

    person.sees("it cannot be run again from here")
    assert not person.all_named("Run again")
