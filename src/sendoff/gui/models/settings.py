"""Settings > Models. Nothing here waits for Save: each change is stored at once."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.models.provider_form import ask_for_provider
from sendoff.gui.models.usage import UsageView
from sendoff.gui.settings.sections import topic, topics
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label, Tick, text_field
from sendoff.gui.widgets.layouts import (
    STRETCH,
    Slot,
    captioned,
    column,
    fields_abreast,
    frame,
    row,
    ticked,
)
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.numbers import LiveNumber
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.llm.setup import ProviderStatus, Setup
from sendoff.model.wording import duration_text
from sendoff.operations.areas.model_setup import (
    ChangeChoices,
    NamesProvider,
    change_model_choices,
    remove_provider,
)
from sendoff.operations.areas.models import AskModel, ask_model, list_models
from sendoff.operations.arguments import Arguments

_PRIVACY = {
    "full": "Full: requests and responses, with secrets masked",
    "metadata": "Metadata: their shapes and statuses, and no values",
    "names": "Names: only what things are called",
}
_TRIAL = AskModel(prompt="Answer with one word: ready")


class ModelsSection(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._setup = Setup(providers=[])
        self._providers, self._banner = Slot(), Banner()
        self._add, self._try = Button("Add a provider…"), Button("Try the default model")
        self._models = {
            "model": text_field("Default model", "ollama/llama3.2"),
            "small_model": text_field("Small model", "The default model"),
        }
        self._caps = {
            "daily_tokens": LiveNumber("Tokens a day", "No cap"),
            "daily_cost": LiveNumber("US dollars a day", "No cap", decimals=2),
        }
        self._privacy = Choice(
            "What the assistant shows a model", (Alternative(*it) for it in _PRIVACY.items())
        )
        self._local_only = Tick("Local only: refuse any model that is not on this machine")
        self._usage = UsageView(backend)
        self._lay_out()
        self._connect()

    def showEvent(self, event: QShowEvent) -> None:
        async def read() -> None:
            self._show(await self._backend.run(list_models, Arguments()))

        self._attempt(read())

    def _lay_out(self) -> None:
        providers = topic(
            "Providers",
            "For prompts, evaluations and the assistant, in all your workspaces. Until you add one, "
            "nothing is sent to any model.",
            self._providers,
            frame(row(self._add, self._try, STRETCH, spacing=8)),
            fields_abreast(*self._models.values()),
        )
        privacy = topic(
            "Privacy",
            "At every level, no secret goes into a prompt.",
            captioned(self._privacy),
            ticked(self._local_only),
        )
        about_caps = "Past either, calls are refused until midnight. Agents' calls count too."
        caps = topic("Daily caps", about_caps, fields_abreast(*self._caps.values()))
        usage = topic("Use", "By this workspace.", self._usage)
        self.setLayout(
            column(self._banner, content := topics(providers, privacy, caps, usage), grows=content)
        )

    def _connect(self) -> None:
        self._add.clicked.connect(lambda: self._attempt(self._edit(None)))
        self._try.clicked.connect(lambda: self._attempt(self._try_default()))
        self._privacy.chosen.connect(lambda level: self._choose("privacy", level))
        self._local_only.clicked.connect(lambda: self._choose("local_only", self._local_only.isChecked()))
        for choice, field in self._models.items():
            field.editingFinished.connect(
                lambda it=choice, field=field: self._choose(it, field.text().strip())
            )
        for choice, cap in self._caps.items():
            cap.editingFinished.connect(lambda it=choice, cap=cap: self._choose(it, cap.number or 0))

    def _attempt(self, task: Task) -> None:
        self._banner.hide()
        tasks.start(self, task, self._banner.report)

    def _choose(self, choice: str, value: object) -> None:
        async def store() -> None:
            self._show(
                await self._backend.run(change_model_choices, ChangeChoices.model_validate({choice: value}))
            )

        if value != getattr(self._setup, choice):
            self._attempt(store())

    def _show(self, setup: Setup) -> None:
        before, self._setup = self._setup, setup
        if setup.providers != before.providers or not setup.providers:
            lines = list(map(self._line_for, setup.providers)) or [Label("None yet.", tone="muted")]
            self._providers.put(frame(column(*lines, spacing=8)))
        self._try.setEnabled(bool(setup.model))
        self._privacy.select(setup.privacy)
        self._local_only.setChecked(setup.local_only)
        for choice, field in self._models.items():
            if not field.isModified() or getattr(setup, choice) != getattr(before, choice):
                field.setText(getattr(setup, choice))
        for choice, cap in self._caps.items():
            if not cap.isModified():
                cap.show_number(getattr(setup, choice) or None)
        self._usage.renew()

    def _line_for(self, provider: ProviderStatus) -> QWidget:
        edit = IconButton("pencil-simple", f"Change {provider.name}")
        remove = IconButton("trash", f"Remove {provider.name}")
        edit.clicked.connect(lambda: self._attempt(self._edit(provider)))
        remove.clicked.connect(lambda: self._attempt(self._remove(provider)))

        address = ElidedLabel(provider.url, tone="muted")
        key = f"Key from {provider.key_from}" if provider.key_from else "Needs a key" * provider.lacks_key
        state = Label(key, tone="warning" if provider.lacks_key else "muted", role="note")
        name = Label(provider.name, role="strong")
        return frame(row(name, address, state, row(edit, remove), spacing=12, grows=address))

    async def _edit(self, provider: ProviderStatus | None) -> None:
        self._show(await ask_for_provider(self, self._backend, self._setup, provider))

    async def _remove(self, provider: ProviderStatus) -> None:
        options = [CANCEL, Option("Remove", "danger")]
        await Dialog(
            self, f"Remove {provider.name}?", "Its key is deleted from the keyring.", options
        ).choice()
        self._show(await self._backend.run(remove_provider, NamesProvider(name=provider.name)))

    async def _try_default(self) -> None:
        self._banner.inform(f"Asking {self._setup.model}…")
        try:
            answer = await self._backend.run(ask_model, _TRIAL)
        finally:
            self._usage.renew()
        self._banner.inform(f"{answer.model} answered in {duration_text(answer.duration_ms)}.")
