"""Where a flow is deployed, with the way to change each place."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.deploying import exposing, pipeline, webhook
from sendoff.gui.deploying.lines import deployment_line
from sendoff.gui.deploying.menu import show_new_monitor
from sendoff.gui.dialogs import Dialog, Option, attempt
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import column, frame
from sendoff.operations.areas.deploying import flow_deploy_status
from sendoff.operations.deployments import NamesFlow

_WIDTH = 520


async def show(window: QWidget, backend: Backend, path: str) -> None:
    found = await backend.run(flow_deploy_status, NamesFlow(file=path))
    tool, hook = found.mcp, found.webhook

    def button(title: str, action: Callable[[], object]) -> Button:
        made = Button(title)
        made.clicked.connect(lambda: dialog.done(QDialog.DialogCode.Rejected))
        made.clicked.connect(action)
        return made

    def opening(title: str, other: Callable[[QWidget, Backend, str], Task]) -> Button:
        return button(title, lambda: attempt(window, other(window, backend, path)))

    if found.schedule:
        schedule = button("Open monitor", lambda: backend.go_to(found.schedule[0].ref))
    else:
        schedule = button("Add monitor…", lambda: show_new_monitor(window, backend, found.ref))
    lines = [
        deployment_line(
            "robot",
            "MCP tool",
            tool.signature if tool else "",
            tool.problem if tool else None,
            opening("Edit tool…" if tool else "Expose…", exposing.show),
        ),
        deployment_line(
            "lightning",
            "Webhook",
            hook.summary if hook else "",
            hook.problem if hook else None,
            None
            if found.kind == "suite"
            else opening("Edit webhook…" if hook else "Add webhook…", webhook.show),
        ),
        deployment_line(
            "clock",
            "Schedule",
            "\n".join(it.summary for it in found.schedule),
            None,
            schedule,
        ),
        deployment_line(
            "git-branch", "CI", "\n".join(found.ci_files), None, opening("Run in CI…", pipeline.show)
        ),
    ]
    content = frame(column(*lines, spacing=8))
    content.setMinimumWidth(_WIDTH)
    dialog = Dialog(window, "Where it is deployed", found.name, [Option("Close", "primary")], [content])
    await dialog.choice()
