"""Start the app. Qt is imported only once it is known to load."""

from pathlib import Path

from sendoff.gui.requirements import check_window_can_open
from sendoff.model.refs import Ref


def open_window(root: Path | None, ref: Ref | None = None, link: str = "") -> bool:
    """Run the app until it closes. Where the workspace is open already, bring that forward and say False."""
    check_window_can_open()

    from sendoff.gui.import_hook import remove_import_hook

    remove_import_hook()

    from sendoff.gui.presence import hand_over

    if root and hand_over(root, ref):
        return False

    from sendoff.gui.application import run_application

    run_application(root, ref, link)
    return True
