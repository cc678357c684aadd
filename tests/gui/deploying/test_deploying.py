"""Deploying a flow from the window."""

from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command

FILE = "order-round-trip.yaml"


def test_a_flow_is_exposed_after_a_refused_name_and_stopped_from_the_settings(showcase, launch, choose):
    before = showcase.read(f"tests/{FILE}")
    person = launch(showcase.root)
    choose(person, FILE, "Expose as MCP tool…")
    person.type("Tool name", "run_tests")
    person.type("Input", "customer", 1)
    person.click("Expose")
    person.sees("is the name of a built-in tool")
    person.type("Tool name", "place_order")
    person.click("Expose")
    person.sees("Agents can now call place_order.")

    person.command(Command.CONNECT_AGENT)
    person.sees("place_order(sku=B-2, customer)")
    person.find("Edit place_order").click()
    person.click("Stop exposing")
    person.wait_for(lambda: not person.all_named("Edit place_order"))
    assert showcase.read(f"tests/{FILE}") == before


def test_a_webhook_gets_a_new_secret_and_shows_in_the_status(showcase, launch, choose):
    person = launch(showcase.root)
    choose(person, FILE, "Where it is deployed…")
    person.click("Add webhook…")
    person.type("Path", "/hooks/order")
    person.click("Make a new value, keep it in the keyring, and copy it")
    person.click("Save")
    person.sees("Its secret is on the clipboard.")

    value = QApplication.clipboard().text()
    assert showcase.dispatcher.session.secrets.saved("webhookSecret", None) == value
    assert value not in showcase.read(f"tests/{FILE}")
    choose(person, FILE, "Where it is deployed…")
    person.sees("POST /hooks/order, with its secret in webhookSecret")

    person.click("Edit webhook…")
    person.click("Make a new value, keep it in the keyring, and copy it")
    person.click("Save")
    person.sees("has a value already")
    person.answer("Cancel")
    person.find("Secret variable")
    person.answer("Cancel")
    assert showcase.dispatcher.session.secrets.saved("webhookSecret", None) == value


def test_a_suite_and_a_collection_each_start_a_monitor_from_their_menus(showcase, launch, choose):
    showcase.write({"tests/all.suite.yaml": {"name": "All", "environment": "Staging", "tests": [FILE]}})
    person = launch(showcase.root)
    choose(person, "all.suite.yaml", "Monitor…")
    person.sees("Time limit of a run")
    assert [person.find(it).currentText() for it in ("Runs", "Environment")] == ["All", "Staging"]
    person.answer("Cancel")

    person.click_in_tree("Health")
    person.command(Command.NEW_MONITOR)
    person.type("Time limit of a run", "soon")
    person.answer("Save")
    person.sees("write a duration")
    person.type("Time limit of a run", "30s")
    person.answer("Save")
    person.sees("Next run")
    assert "timeout: 30000" in showcase.read("monitors/shop.yaml")


def test_a_pipeline_is_previewed_and_replaces_a_file_only_after_a_yes(showcase, launch, choose):
    showcase.write({"Jenkinsfile": "// by hand\n"})
    person = launch(showcase.root)
    choose(person, FILE, "Run in CI…")
    person.choose("Shards", "2")
    person.sees("cannot be shared out")
    person.choose("Shards", "1")
    person.choose("CI system", "Jenkins")
    person.sees("Manage Jenkins")
    person.click("Write the file")
    person.sees("Are you sure?")
    assert showcase.read("Jenkinsfile") == "// by hand\n"

    person.click("Go ahead")
    person.sees("Wrote Jenkinsfile.")
    assert f"sendoff test tests/{FILE}" in showcase.read("Jenkinsfile")


def test_a_collections_pipeline_is_copied_from_the_palette(showcase, launch):
    person = launch(showcase.root)
    person.click_in_tree("Health")
    person.command(Command.RUN_IN_CI)
    person.click("Copy")
    person.sees("Copied.")

    assert "sendoff run-collection Shop" in QApplication.clipboard().text()
