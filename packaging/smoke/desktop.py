"""The window, and what a Linux package tells the desktop and the shells."""

import json
import time

from installed import Installed, wait_until

_SETTLING_SECONDS = 5


def the_window_opens_and_takes_a_second_launch(sendoff: Installed) -> None:
    root = sendoff.folder / "windowed"
    sendoff("init", root)
    recent = sendoff.home / "recent.json"
    recent.unlink()

    with sendoff.running(sendoff.program, "-w", root) as app:
        wait_until(app, recent.exists)
        time.sleep(_SETTLING_SECONDS)  # nothing outside the window shows when it begins to listen
        assert "window that is open" in sendoff.attempt(sendoff.program, "-w", root).stderr


def a_link_starts_the_app(sendoff: Installed) -> None:
    root = sendoff.folder / "linked"
    sendoff("init", root, "--name", "Linked")
    sendoff("item", "create", "Pets", "-w", root)
    link = sendoff("open", "Pets", "--link", "-w", root).strip()
    sendoff("init", sendoff.folder / "opened-since")

    with sendoff.running("xdg-open", link) as opener:
        wait_until(opener, lambda: sendoff.attempt("xdotool", "search", "--name", "Linked - Sendoff").stdout)


def fish_completes_a_collection(sendoff: Installed) -> None:
    line = f"sendoff -w {json.dumps(str(sendoff.demo))} run-collection S"

    assert sendoff.run("fish", "--command", f"complete --do-complete '{line}'").split() == ["Shop"]


CHECKS = [the_window_opens_and_takes_a_second_launch]
OF_A_LINUX_PACKAGE = [a_link_starts_the_app, fish_completes_a_collection]
