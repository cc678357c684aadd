"""What a person can do with captured traffic. `ids` are those that are chosen, and none means all."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import captioned, column, frame, labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.wording import counted
from sendoff.operations.areas import capture_saving
from sendoff.operations.areas.capture import NamesAuthority, capture_authority
from sendoff.operations.areas.capture_reading import ManagesSession, debugger_session
from sendoff.operations.arguments import parse_arguments

_NEW = "(new)"
_GROUPS = {"host": "A folder for each host", "path": "A folder for each path", "none": "No folders"}
_SHEET_SIZE = (640, 340)
_CAUTION = (
    "A program has to trust this certificate before its HTTPS can be decrypted. Sendoff does not install it. "
    "Whoever has its key, which is beside it, can pose as any site to such a program."
)


async def open_har(parent: QWidget, backend: Backend) -> None:
    path = await dialogs.choose_file(parent, "Open a HAR file", backend.root, "HAR files (*.har *.json)")
    opened = await backend.run(debugger_session, ManagesSession(action="open", path=str(path)))
    backend.remark(" ".join((f"Opened {counted(opened.exchanges, 'exchange')}.", *opened.notes)))


async def save_har(parent: QWidget, backend: Backend, ids: list[str]) -> None:
    path = await dialogs.choose_destination(parent, "Save as HAR", backend.root / "capture.har")
    # The file dialog has already asked about replacing it.
    saved = await backend.run(
        debugger_session, ManagesSession(action="save", path=str(path), ids=ids, confirm=True)
    )
    backend.remark(f"Saved {counted(saved.exchanges, 'exchange')} in {path.name}, with secrets masked.")


async def clear(backend: Backend) -> None:
    await backend.run(debugger_session, ManagesSession(action="clear"))


async def save_as_collection(parent: QWidget, backend: Backend, ids: list[str]) -> None:
    existing = (
        Alternative(ref.collection_id or "", trail[0]) for ref, trail in backend.places() if len(trail) == 1
    )
    into = Choice("Collection", [Alternative(_NEW, "A new collection"), *existing])
    name = text_field("Name", "Captured")
    group = Choice("Folders", (Alternative(key, title) for key, title in _GROUPS.items()))
    into.chosen.connect(lambda key: name.setEnabled(key == _NEW))
    fields = frame(column(*map(captioned, (into, name, group)), spacing=16))
    fields.setFocusProxy(name)

    async def save(_: Option) -> capture_saving.Made:
        place = {"name": name.text()} if into.key == _NEW else {"collection": into.key}
        wanted = parse_arguments(capture_saving.SaveToCollection, {"ids": ids, "group": group.key, **place})
        return await backend.run(capture_saving.debugger_save_to_collection, wanted)

    message = f"{_scope(ids)} Origins and secrets become variables."
    made = await until_done(
        parent.window(), "Save as requests", message, [Option("Save", "primary")], fields, save
    )
    await _announce(backend, made)


async def record_flow(parent: QWidget, backend: Backend, ids: list[str]) -> None:
    name = text_field("Name", "Checkout")
    fields = labelled("Name", name)
    fields.setFocusProxy(name)

    async def save(_: Option) -> capture_saving.Made:
        wanted = parse_arguments(capture_saving.RecordFlow, {"ids": ids, "name": name.text().strip() or None})
        return await backend.run(capture_saving.flow_from_exchanges, wanted)

    message = f"{_scope(ids)} Values that passed between requests become extracts, and noise is left out."
    made = await until_done(
        parent.window(), "Record a flow", message, [Option("Save", "primary")], fields, save
    )
    await _announce(backend, made)


async def show_authority(parent: QWidget, backend: Backend) -> None:
    shown = await backend.run(capture_authority, NamesAuthority())
    sheet, known = (
        Sheet("Certificate authority"),
        {"File": shown.file, "SHA-256": shown.sha256, "Valid until": shown.not_after},
    )
    sheet.setFixedSize(*_SHEET_SIZE)
    sheet.show_groups(
        Group(heading, [Fact(name, value) for name, value in facts.items()], name_width=130)
        for heading, facts in (("", known), ("To install it", shown.installing))
    )
    options = [CANCEL, Option("Copy its path", "primary")]
    await Dialog(parent, "The certificate for HTTPS", _CAUTION, options, [sheet]).choice()
    QGuiApplication.clipboard().setText(shown.file)


def _scope(ids: list[str]) -> str:
    return f"From {counted(len(ids), 'exchange')}." if ids else "From all the traffic."


async def _announce(backend: Backend, made: capture_saving.Made) -> None:
    await backend.refresh()
    backend.go_to(made.ref)
    left_out = f", and left out {sum(made.left_out.values())}" if made.left_out else ""
    secrets = f" Give these secrets their values: {', '.join(made.secrets)}." if made.secrets else ""
    backend.remark(f"Saved {counted(made.requests, 'request')}{left_out}.{secrets}")
