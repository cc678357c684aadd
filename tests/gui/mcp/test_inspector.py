import json
import sys

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui.actions import Command
from sendoff.gui.mcp.arguments import ArgumentsEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.rows import SUBJECT
from sendoff.model.mcp.servers import join_command
from tests.support.mcp_peer import ORDER
from tests.support.mcp_servers import is_running, peer_command, write_servers

_PARTS = "Parts of the server"


def pid_of_the_server(person):
    person.click_in_list("Tools", 2)
    person.click("Call")
    person.sees('"pid"')
    shown = person.everything_shown()
    return int(shown[shown.index('"pid"') :].split()[1].rstrip(","))


@pytest.mark.screens
def test_a_cloned_server_is_trusted_inspected_and_kept_as_a_test_and_a_collection(shop, launch, camera):
    write_servers(shop, peer=peer_command(), docs={"url": "https://mcp.example.com/mcp"}, broken={})
    person = launch(shop.root)
    person.command(Command.SHOW_MCP)
    person.click_in_list("MCP servers", 1)
    person.sees("This server is not trusted")
    camera.shoot(person, "mcp-untrusted")

    person.click("Connect")
    person.sees("Its command will run with your rights")
    camera.shoot(person, "mcp-trust")
    person.answer("Trust")
    pid = pid_of_the_server(person)

    person.click_in_list("Tools", 1)
    person.sees("Places an <b>order</b>.")
    person.type("sku", "A-1")
    person.type("quantity", "2")
    person.choose("gift", "true")
    person.type("Item of tags", "new")
    person.type("address.city", "Oslo")
    person.press("Ctrl+Return")
    person.sees('"city": "Oslo"')
    camera.shoot(person, "mcp-tools")

    person.click("Save as test")
    person.click("Also expect the same content")
    person.answer("Save test")
    person.sees("Saved the test in tests/peer-order.yaml")
    for part in ("server: peer", "quantity: 2", "gift: true", "path: $.structuredContent", "expected: 200"):
        assert part in shop.read("tests/peer-order.yaml")

    person.open_tab(_PARTS, "Resources")
    person.click("Read")
    person.sees("Keep going")
    camera.shoot(person, "mcp-resources")
    person.open_tab(_PARTS, "Prompts")
    person.type("who", "Ada")
    person.click("Get")
    person.sees('{"who": "Ada"}')

    person.open_tab(_PARTS, "Trace")
    trace = person.find("Messages").model()
    person.wait_for(lambda: "prompts/get" in [message.topic for message in trace.messages])
    assert sum(message.topic == "initialize" for message in trace.messages) == 2  # asked and answered, once
    camera.shoot(person, "mcp-trace")
    person.open_tab(_PARTS, "Usage")
    person.sees("order | 1 | 0")
    camera.shoot(person, "mcp-usage")
    person.open_tab(_PARTS, "About")
    person.sees("2025-11-25")

    person.click("Import as collection")
    person.sees('Imported 8 tools into "peer"')
    assert is_running(pid)
    person.click("Disconnect")
    person.wait_for(lambda: not is_running(pid))


@pytest.mark.screens
def test_a_server_is_added_outlives_a_crash_and_ends_with_its_tab(shop, launch, camera):
    person = launch(shop.root)
    person.command(Command.SHOW_MCP)
    person.sees("No MCP servers yet")
    person.click("Add an MCP server")
    person.click("Add")
    person.sees("needs either a command or a url")
    person.type("Name", "mine")
    person.type("Command", join_command([sys.executable, *peer_command()["args"]]))
    person.type("Variable name", "API_KEY")
    person.type("Variable value", "hunter2-hunter2")
    camera.shoot(person, "mcp-add")
    person.answer("Add")

    person.click("Connect")
    assert json.loads(shop.read("mcp.json"))["mcpServers"]["mine"] == peer_command(
        env={"API_KEY": "${API_KEY}"}
    )
    person.click_in_list("Tools", 5)
    person.click("Call")
    person.sees("Out of memory")
    person.sees("Connection lost")
    camera.shoot(person, "mcp-lost")
    person.click_in_list("Tools", 6)
    person.click("Call")
    person.click("Cancel")
    person.sees("Cancelled")

    pid = pid_of_the_server(person)
    person.sees("Connected")
    person.click("Edit…")
    person.type("Name", "ours")
    person.answer("Save")
    person.wait_for(lambda: person.tabs() == ["ours"] and not is_running(pid))

    person.click("Connect")
    pid = pid_of_the_server(person)
    person.sees('"API_KEY": "hunter2-hunter2"')
    person.command(Command.CLOSE_TAB)
    person.wait_for(lambda: not is_running(pid))

    person.find("MCP servers").item(1).data(SUBJECT).actions["Delete"]()
    person.answer("Remove")
    person.sees("No MCP servers yet")


@pytest.mark.screens
def test_a_saved_call_gets_a_form_from_its_server_and_is_sent(shop, open_request, camera):
    write_servers(shop, peer=peer_command())
    person = open_request(
        "name: Ping\ntype: mcp\nserver: peer\ntool: order\narguments: { sku: A-1, note: kept }\n"
    )
    person.sees("This server is not trusted")

    person.click("Ask the server")
    person.answer("Trust")
    person.type("quantity", "3")
    person.press("Ctrl+Return")
    person.sees('"quantity": 3')
    camera.shoot(person, "mcp-saved-call")
    person.press("Ctrl+S")

    person.wait_for(
        lambda: "arguments: { sku: A-1, note: kept, quantity: 3 }" in shop.read("collections/shop/ping.yaml")
    )


@pytest.mark.parametrize(
    "others",
    [
        {"quantity": "5", "size": "XL", "tags": []},
        {"gift": None, "address": {"zip": 1}, "tags": ["a", ""], "extra": 1.5},
    ],
)
def test_an_edit_changes_only_its_own_argument_also_where_the_others_break_the_schema(themed, qtbot, others):
    editor = ArgumentsEditor(Variables(QApplication.instance()))
    qtbot.addWidget(editor)
    editor.show_arguments(ORDER, others)

    (sku,) = (it for it in editor.findChildren(QWidget) if it.accessibleName() == "sku")
    sku.setPlainText('say "hi"')

    assert editor.value == others | {"sku": 'say "hi"'}
