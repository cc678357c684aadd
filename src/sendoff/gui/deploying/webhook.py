"""The dialog that puts a flow behind a webhook."""

import secrets

from pydantic import SecretStr
from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import Label, Tick, text_field
from sendoff.gui.widgets.layouts import column, labelled, ticked
from sendoff.model.templates import as_placeholder, name_in
from sendoff.operations.areas.deploying import Blocks, open_deployment
from sendoff.operations.areas.flow_webhooks import SetWebhook, flow_webhook_set
from sendoff.operations.areas.secrets import SetSecret, list_secrets, set_secret
from sendoff.operations.arguments import Arguments
from sendoff.operations.deployments import NamesFlow

_WIDTH = 472
_REMOVE = Option("Remove", "danger")
_SECRET_BYTES = 32


async def show(window: QWidget, backend: Backend, path: str) -> None:
    blocks = await backend.run(open_deployment, NamesFlow(file=path))
    fields = _HookForm(blocks)

    async def carry_out(chosen: Option) -> None:
        removal = SetWebhook(file=path, remove=True, confirm=True)
        wanted = removal if chosen == _REMOVE else fields.arguments(path)
        renewed = name_in(wanted.secret) if wanted.secret and fields.makes_value.isChecked() else None
        if renewed:
            await _ask_before_replacing(window, backend, renewed)

        hook = (await backend.run(flow_webhook_set, wanted)).webhook
        news = (
            f"Saved. Run sendoff serve flows to answer at {hook.path}." if hook else "The webhook is removed."
        )
        if renewed:
            await _make_value(backend, renewed)
            news += " Its secret is on the clipboard."
        backend.remark(news)
        await backend.refresh()

    options = [*([_REMOVE] if blocks.webhook else []), Option("Save", "primary")]
    message = (
        f'While sendoff serve flows is running, a POST to this path runs "{blocks.name}". '
        "The body and the query are its inputs, and its output is the answer."
    )
    await until_done(window, "Put behind a webhook", message, options, fields, carry_out)


async def _ask_before_replacing(window: QWidget, backend: Backend, name: str) -> None:
    """Another webhook may have the same variable, and its callers would be locked out."""
    known = (await backend.run(list_secrets, Arguments())).secrets
    if any(it.name == name and it.environment is None and it.source for it in known):
        message = f"{name} has a value already. Whoever calls a webhook with that will be refused."
        await Dialog(window, "Replace the secret?", message, [CANCEL, Option("Replace", "danger")]).choice()


async def _make_value(backend: Backend, name: str) -> None:
    value = secrets.token_urlsafe(_SECRET_BYTES)
    await backend.run(set_secret, SetSecret(name=name, value=SecretStr(value), environment=""))
    QApplication.clipboard().setText(value)


class _HookForm(QWidget):
    def __init__(self, blocks: Blocks) -> None:
        super().__init__()
        hook = blocks.webhook
        self._first_variable = (hook.variable or "") if hook else None
        is_in_file = hook is not None and hook.needs_secret and not hook.variable
        self._path = text_field("Path", blocks.usual_path, hook.path if hook else blocks.usual_path)
        self._variable = text_field(
            "Secret variable",
            "Keep the secret that is in the file" if is_in_file else "None",
            "webhookSecret" if self._first_variable is None else self._first_variable,
        )
        self.makes_value = Tick("Make a new value, keep it in the keyring, and copy it")

        note = "Callers send it, or sign with it. With none, only this machine can call."
        secret = column(
            labelled("Secret variable", self._variable),
            Label(note, tone="muted", role="note", wraps=True),
            ticked(self.makes_value),
            spacing=8,
        )
        self.setLayout(column(labelled("Path", self._path), secret, spacing=16))
        self.setMinimumWidth(_WIDTH)
        self.setFocusProxy(self._path)
        self._variable.textChanged.connect(self._follow_variable)
        self._follow_variable()

    def arguments(self, path: str) -> SetWebhook:
        variable = self._variable.text().strip()
        is_kept = variable == self._first_variable and not (variable and self.makes_value.isChecked())
        secret = None if is_kept else variable and as_placeholder(variable)
        return SetWebhook(file=path, path=self._path.text(), secret=secret)

    def _follow_variable(self) -> None:
        self.makes_value.setEnabled(bool(self._variable.text().strip()))
