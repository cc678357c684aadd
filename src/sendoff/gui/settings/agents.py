"""Settings > AI agents. Nothing here waits for Save: each change is stored at once."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui.agents.server_controls import ServerControls
from sendoff.gui.apis.tool_list import PublishedList
from sendoff.gui.backend import Backend
from sendoff.gui.deploying.tool_list import ToolList
from sendoff.gui.settings.briefing import InstructionsForm, SkillForm
from sendoff.gui.settings.connecting import ConnectingForm
from sendoff.gui.settings.sections import topic, topics
from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.layouts import PADDING, column, frame


class AgentsSection(QWidget):
    """Its topics are built one at a time: all at once, they would hold the window up."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        stack = column(spacing=2 * PADDING)
        self.setLayout(column(topics(frame(stack))))
        steps = map(stack.addWidget, _topics(backend))
        QTimer.singleShot(0, self, lambda: Chore(self).start(steps))


def _topics(backend: Backend) -> Iterator[QWidget]:
    yield topic(
        "Connect an agent",
        "It can then find, send and check this workspace's requests, and never sees a secret.",
        connecting := ConnectingForm(backend),
    )
    server = ServerControls(backend)
    server.changed.connect(connecting.follow_choices)
    yield topic(
        "The app's server",
        "While the app is open, it shows you a card to allow or deny what an agent sends or writes.",
        server,
    )
    yield topic(
        "Flows as tools",
        "Each is one call for an agent. Those that are connected learn of a change at once.",
        ToolList(backend),
    )
    yield topic(
        "APIs as tools",
        "Each endpoint is one call for an agent, which learns no address and no identity from it.",
        PublishedList(backend),
    )
    yield topic(
        "AGENTS.md",
        "Coding agents read it first. Sendoff keeps to its own part, which is safe to commit.",
        InstructionsForm(backend),
    )
    yield topic(
        "The skill",
        "A playbook for agents: look before sending, leave secrets alone, never weaken a check.",
        SkillForm(backend),
    )
