"""A pasted command becomes a request, and a request is copied as a command."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import MenuButton
from sendoff.model.calls.converting import with_what_is_sent
from sendoff.model.documents import Request
from sendoff.model.refs import Ref
from sendoff.operations.areas.snippets import DraftSnippet, snippet_from_draft

_LANGUAGES = {"curl": "cURL", "python": "Python", "fetch": "fetch", "powershell": "PowerShell"}
_REPLACE, _NEW_TAB = Option("Replace"), Option("Open in a new tab", "primary")


async def belongs_here(page: QWidget, request: Request) -> bool:
    """Whether a pasted command should take the place of `request`. It asks if that would lose anything."""
    if with_snippet(request, Request(url="")) == request.replace(method="GET"):
        return True
    message = (
        "Replace puts it in place of this request's address, parameters, headers, auth, body and "
        "connection settings. Its checks and scripts stay."
    )
    dialog = Dialog(page, "Where should the pasted command go?", message, [CANCEL, _REPLACE, _NEW_TAB])
    return await dialog.choice() == _REPLACE


def with_snippet(request: Request, pasted: Request) -> Request:
    return with_what_is_sent(request, pasted).replace(settings=pasted.settings)


async def copy_as(backend: Backend, language: str, request: Request, ref: Ref | None) -> str:
    """Put the code on the clipboard, and return what there is to say about it."""
    arguments = DraftSnippet.model_validate(
        {"draft": request, "ref": ref, "language": language, "environment": backend.environment_id}
    )
    written = await backend.run(snippet_from_draft, arguments)
    QGuiApplication.clipboard().setText(written.snippet)

    copied = f"Copied as {_LANGUAGES[language]}."
    if written.environment_variables:
        copied += f" It reads its secrets from {', '.join(written.environment_variables)}."
    return "\n".join([copied, *written.notes])


def copy_button() -> MenuButton:
    return MenuButton.offering("Copy as", _LANGUAGES)
