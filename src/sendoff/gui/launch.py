"""Start the app. Qt is imported only once it is known to load."""

from sendoff.gui.requirements import check_window_can_open
from sendoff.operations.opening import find_workspace


def open_window(workspace: str | None) -> None:
    """Run the app until it closes. `workspace` is what `-w` gave."""
    root = find_workspace(workspace)
    check_window_can_open()

    from sendoff.gui.application import run_application

    run_application(root)
