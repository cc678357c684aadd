"""The menu items that deploy a test file or a collection. Each dialog is imported when it is chosen."""

from importlib import import_module

from PySide6.QtWidgets import QMenu, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import attempt
from sendoff.model.refs import Ref

_FILE_SUFFIXES = (".yaml", ".yml", ".json")


def add_deploy_actions(menu: QMenu, backend: Backend, ref: Ref) -> None:
    """`ref` names a test file, a suite or a folder of them. The menu needs a parent, for its dialogs."""
    path = ref.path or ""

    def add(title: str, module: str, package: str | None = __package__) -> None:
        def show() -> None:
            window = _window_of(menu)
            attempt(window, import_module(f"{package}.{module}").show(window, backend, path))

        menu.addAction(title, show)

    is_file = path.lower().endswith(_FILE_SUFFIXES)
    if is_file:
        add("Expose as MCP tool…", "exposing")
        if not path.lower().rpartition(".")[0].endswith(".suite"):
            menu.addAction("Load test…", lambda: backend.go_to(ref, "load test"))
            add("Put behind a webhook…", "webhook")
            add("Export as Arazzo…", "arazzo", "sendoff.gui.apis")
        menu.addAction("Monitor…", lambda: show_new_monitor(_window_of(menu), backend, ref))
    add("Run in CI…", "pipeline")
    if is_file:
        add("Where it is deployed…", "status")


def show_new_monitor(owner: QWidget, backend: Backend, ref: Ref | None) -> None:
    """For a test file, a suite, a collection or a folder of one."""
    from sendoff.gui.monitors.commands import create

    attempt(owner.window(), create(owner.window(), backend, ref))


def show_pipeline(owner: QWidget, backend: Backend, ref: Ref | None) -> None:
    """For a collection, a folder of one, or what a past run ran."""
    if ref is None:
        return
    from sendoff.gui.deploying.pipeline import show_for
    from sendoff.operations.areas.pipelines import CiConfig

    subject = CiConfig(
        collection=ref.collection_id or "", folder=ref.folder_id or "", run_id=ref.run_id or ""
    )
    attempt(owner.window(), show_for(owner.window(), backend, subject))


def _window_of(menu: QMenu) -> QWidget:
    """A menu is a window too, and is gone by the time a dialog opens."""
    parent = menu.parentWidget()
    assert parent
    return _window_of(parent) if isinstance(parent, QMenu) else parent.window()
