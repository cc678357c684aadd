"""Saying that scripts are not trusted, and letting the person read and trust them."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import column, frame
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.areas.trust import ListScripts, Script, TrustScripts, list_scripts, trust_scripts

_TRUST, _SKIP = Option("Trust", "danger"), Option("Skip")
_SOURCE_SIZE = (640, 280)
_PLACES_NAMED = 3
_STAKES = "A trusted script can read your secrets. Trust ends when its text changes."


class TrustNotice(Banner):
    """It takes no room while every script is trusted."""

    def __init__(self, backend: Backend, margins: tuple[int, int, int, int]) -> None:
        review = Button("Review…", kind="quiet")
        super().__init__(margins, review)
        self._backend = backend
        self._untrusted: list[Script] = []
        review.clicked.connect(lambda: dialogs.attempt(self, self._review()))

    def check(
        self,
        ref: Ref | None,
        matters: Callable[[Script], bool] = lambda _: True,
        *,
        looks_inside: bool = True,
    ) -> None:
        async def read() -> None:
            wanted = ListScripts(ref=ref, looks_inside=looks_inside)
            scripts = (await self._backend.run(list_scripts, wanted)).scripts
            self._show([script for script in scripts if not script.is_trusted and matters(script)])

        # Sending meets the same problem, and reports it.
        if ref:
            tasks.start(self, read(), lambda _: self._show([]))

    def _show(self, untrusted: list[Script]) -> None:
        self._untrusted = untrusted
        verdict = "is not trusted, so it runs" if len(untrusted) == 1 else "are not trusted, so they run"
        self.warn(f"{counted(len(untrusted), 'script')} {verdict} without your secrets." if untrusted else "")

    async def _review(self) -> None:
        """One at a time, so that none is trusted without having been shown."""
        scripts = self._untrusted
        for number, script in enumerate(scripts, start=1):
            several = len(scripts) > 1
            title = f"Trust script {number} of {len(scripts)}?" if several else "Trust this script?"
            options = [CANCEL, _SKIP, _TRUST] if several else [CANCEL, _TRUST]
            if await Dialog(self, title, _STAKES, options, [_listing(script)]).choice() == _TRUST:
                await self._backend.run(trust_scripts, TrustScripts(fingerprints=[script.fingerprint]))
                self._backend.trust_changed.emit()


def _listing(script: Script) -> QWidget:
    places, more = script.places[:_PLACES_NAMED], len(script.places) - _PLACES_NAMED
    where = Label(
        "\n".join([*places, f"and {more} more"] if more > 0 else places), role="caption", wraps=True
    )
    length = Label(counted(len(script.source.splitlines()), "line"), tone="muted", role="note")

    source = TextViewer("Script")
    source.setProperty("role", "code")
    source.setFixedSize(*_SOURCE_SIZE)
    source.show_text(_spelled_out(script.source), "javascript")
    return frame(column(where, source, length, spacing=8))


def _spelled_out(source: str) -> str:
    """A character that is invisible, or that turns the text around, could hide code from its reader."""
    return "".join(
        character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1]
        for character in source.replace("\r\n", "\n")
    )
