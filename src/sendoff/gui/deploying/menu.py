"""The items that a test file's menu has for deploying it. Each dialog is imported when it is chosen."""

from importlib import import_module

from PySide6.QtWidgets import QMenu, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import attempt
from sendoff.model.refs import Ref

_FILE_SUFFIXES = (".yaml", ".yml", ".json")


def add_deploy_actions(menu: QMenu, backend: Backend, ref: Ref) -> None:
    """`ref` names a test file, a suite or a folder of them. The menu needs a parent, for its dialogs."""
    path = ref.path or ""
    owner = menu.parentWidget()
    assert isinstance(owner, QWidget)

    def add(title: str, module: str) -> None:
        def show() -> None:
            attempt(owner.window(), import_module(f"{__package__}.{module}").show(owner, backend, path))

        menu.addAction(title, show)

    if path.lower().endswith(_FILE_SUFFIXES):
        add("Expose as MCP tool…", "exposing")
        if ".suite." not in path.lower():
            add("Put behind a webhook…", "webhook")
        add("Where it is deployed…", "status")
    add("Run in CI…", "pipeline")
