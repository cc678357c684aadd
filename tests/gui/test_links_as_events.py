"""macOS hands a link to the app that is running."""

import subprocess
import sys

from sendoff.operations.opening import open_workspace
from tests.gui.person import Launch
from tests.support.project import Project

LINK = "sendoff://open?kind=request&collectionId=collections%2Flinked&requestId=h1&workspace=test"


def test_the_application_passes_on_a_link_and_no_file():
    script = f"""
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from sendoff.gui.application import Application

application = Application(["sendoff", "-platform", "offscreen"])
application.link_opened.connect(print)
for address in ("file:///notes.txt", "{LINK}"):
    application.sendEvent(application, QFileOpenEvent(QUrl(address)))
"""

    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [LINK]


def test_a_link_that_comes_while_the_workspace_opens_is_followed(shop: Project, launch: Launch):
    shop.write({"collections/linked/health.yaml": "id: h1\nname: Linked\nurl: x"})
    open_workspace(shop.root, remember=True).session.workspace.close()
    person = launch(None)

    person.window.follow_link(LINK.replace("kind=request", "kind=collection").replace("&requestId=h1", ""))
    person.window.follow_link(LINK)

    person.wait_for(lambda: person.window.windowTitle() != "Sendoff")
    person.wait_for(lambda: "Linked" in person.tabs())


def test_a_link_to_an_unknown_workspace_says_so(launch: Launch):
    person = launch(None)

    person.window.follow_link(LINK)

    person.sees("not opened on this machine")


def test_a_clicked_link_to_an_unknown_workspace_starts_the_app_to_say_so():
    script = f"""
import runpy, sys
from PySide6.QtWidgets import QLabel
from sendoff.gui.application import Application

def print_what_is_shown(application):
    print(*(it.text() for it in application.allWidgets() if isinstance(it, QLabel) and it.isVisible()))

Application.exec = print_what_is_shown
sys.argv[1:] = "open", "{LINK}"
runpy.run_module("sendoff", run_name="__main__")
"""

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert "not opened on this machine" in done.stdout
