"""The dialog that adds a provider, or changes one."""

from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import column, labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.llm.setup import PRESETS, ProviderStatus, Setup
from sendoff.operations.areas.model_setup import AddProvider, add_provider
from sendoff.operations.arguments import parse_arguments

_OTHER = "other"
_APIS = {"openai": "OpenAI-compatible", "anthropic": "Anthropic", "gemini": "Gemini"}


class _Form(QWidget):
    def __init__(self, known: ProviderStatus | None, *, asks_for_model: bool) -> None:
        super().__init__()
        kinds = [
            *(Alternative(name, it.title) for name, it in PRESETS.items()),
            Alternative(_OTHER, "Another"),
        ]
        self._kind = Choice("Provider", kinds)
        self._name = text_field("Provider's name", "gateway")
        self._api = Choice("API", (Alternative(*pair) for pair in _APIS.items()))
        self._url = text_field("Address", "http://localhost:8000/v1")
        self._model = text_field("Model", "As the provider names it, such as llama3.2")
        self._key = text_field("Key", "Leave empty to keep it" if known else "A local server needs none")
        self._key.setEchoMode(QLineEdit.EchoMode.Password)

        kind, model = labelled("Provider", self._kind), labelled("Model", self._model)
        self._own = labelled("Name", self._name), labelled("API", self._api)
        key = labelled("Key, kept in your keyring", self._key)
        self.setLayout(column(kind, *self._own, labelled("Address", self._url), model, key, spacing=12))
        model.setVisible(asks_for_model)
        self._kind.chosen.connect(self._fill_in)
        self._fill_in(self._kind.key)
        if known:
            kind.hide()
            self._show(known.name, known.api, known.url)

    def arguments(self) -> AddProvider:
        fields = {"name": self._name, "url": self._url, "model": self._model, "key": self._key}
        return parse_arguments(
            AddProvider, {"api": self._api.key, **{key: it.text() for key, it in fields.items()}}
        )

    def _fill_in(self, kind: str) -> None:
        preset = PRESETS.get(kind)
        self._show(*((kind, preset.api, preset.url) if preset else ("", "openai", "")))
        for field in self._own:
            field.setVisible(preset is None)

    def _show(self, name: str, api: str, url: str) -> None:
        self._name.setText(name)
        self._api.select(api)
        self._url.setText(url)


async def ask_for_provider(
    parent: QWidget, backend: Backend, setup: Setup, known: ProviderStatus | None
) -> Setup:
    form = _Form(known, asks_for_model=not setup.model)

    async def save(_: Option) -> Setup:
        return await backend.run(add_provider, form.arguments())

    title, button = (f"Change {known.name}", "Save") if known else ("Add a provider", "Add")
    return await until_done(parent.window(), title, "", [Option(button, "primary")], form, save)
