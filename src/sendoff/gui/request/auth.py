"""The Auth section: a form for each type, built from the engine's description of it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.request.auth_fields import choice_of, input_for, matters, values_with_defaults
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.request.identity import IdentityPanel
from sendoff.gui.request.sections import Section, note
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import PADDING, Slot, column, form, frame, labelled
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.documents import Auth
from sendoff.model.exact_json import Json, text_of
from sendoff.operations.areas.auth import AuthField, ListAuthProviders, list_auth_providers, list_auth_types
from sendoff.operations.arguments import Arguments

_INHERIT = "inherit"


class AuthSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting], backend: Backend) -> None:
        super().__init__(draft)
        self._backend = backend
        self._titles = {_INHERIT: "Inherit"}
        self._fields_of: dict[str, Sequence[AuthField]] = {}
        self._providers: list[str] = []
        self._inputs: dict[str, QWidget] = {}
        self._shown: Auth | None = None
        self._set_aside: dict[str, Auth | None] = {}

        self._type = Choice("Auth type")
        self._identity = IdentityPanel(draft, backend)
        self._fields = Slot()
        self._form = form(labelled("Type", self._type), self._fields)
        self._banner = Banner()
        self.setLayout(column(self._banner, self._form, self._identity, grows=self._form))
        self._form.hide()

        self._type.chosen.connect(self._switch)
        draft.inheritance_changed.connect(self._follow_inheritance)
        backend.refreshed.connect(self._read)
        self._read()

    def show_draft(self) -> None:
        if self.draft.value.auth != self._shown:  # a new form would take the caret away
            self._build_form()

    def _build_form(self) -> None:
        if self._fields_of:
            self._shown = self.draft.value.auth
            self._type.select(self._kind)
            self._inputs = {}
            self._fields.put(frame(column(*self._contents(), spacing=PADDING)))
            self._follow_choices()

    def _follow_inheritance(self) -> None:
        if self._kind == _INHERIT:
            self._build_form()

    @property
    def _kind(self) -> str:
        auth = self.draft.value.auth
        return auth.type if auth else _INHERIT

    def _read(self) -> None:
        async def read() -> None:
            types = (await self._backend.run(list_auth_types, Arguments())).types
            found = await self._backend.run(list_auth_providers, ListAuthProviders(environment="", limit=500))
            providers = [provider.name for provider in found.items]
            self._banner.hide()
            if self._fields_of and providers == self._providers:
                return  # a new form would take the caret away

            self._providers = providers
            self._titles |= {known.type: known.label for known in types}
            self._fields_of = {known.type: known.fields for known in types}
            self._type.offer(Alternative(key, title) for key, title in self._titles.items())
            self._build_form()
            self._form.show()

        tasks.start(self, read(), self._banner.report)

    def _contents(self) -> list[QWidget]:
        auth = self.draft.value.auth
        if auth is None or auth.type == _INHERIT:
            return [note(self._inheritance_text())]
        if auth.type == "none":
            return [note("No credentials are sent, whatever its folders and collection have.")]
        if auth.type not in self._fields_of:
            return [note("Sendoff does not know this type of auth. It stays in the file as it is.")]

        fields = self._fields_of[auth.type]
        self._inputs = {field.key: self._input(field, auth) for field in fields}
        contents = [self._inputs[field.key] for field in fields if not field.is_rare]
        if rare := [field.key for field in fields if field.is_rare]:
            contents.append(fold := Fold("More options", *(self._inputs[key] for key in rare)))
            if auth.options.keys() & rare:
                fold.unfold()
        if auth.type == "provider":
            contents.append(note("Providers and their senders are named in workspace.json."))
        return contents

    def _input(self, field: AuthField, auth: Auth) -> QWidget:
        value, change = auth.options.get(field.key), partial(self._set, field.key)
        if (auth.type, field.key) == ("provider", "name"):
            return choice_of("Provider", self._providers, text_of(value or ""), change)
        if (auth.type, field.key) == ("provider", "sender"):
            field = field.replace(label="Usual sender, if not its first")
        return input_for(field, value, self.draft.variables, change)

    def _follow_choices(self) -> None:
        auth, fields = self.draft.value.auth, self._fields_of.get(self._kind, ())
        values = values_with_defaults(fields, auth.options if auth else {})
        for field in fields:
            self._inputs[field.key].setVisible(matters(field, values))
        self._identity.follow_auth()

    def _set(self, key: str, value: Json) -> None:
        auth = self.draft.value.auth
        written = (auth.as_written() if auth else {}) | {key: value}
        if value is None:
            del written[key]
        self._shown = Auth.model_validate(written)
        self.draft.edit(auth=self._shown)
        self._follow_choices()

    def _switch(self, kind: str) -> None:
        """What was typed for another type comes back if the person does."""
        self._set_aside[self._kind] = self.draft.value.auth
        self.draft.edit(auth=self._set_aside.get(kind, None if kind == _INHERIT else Auth(type=kind)))
        self._build_form()

    def _inheritance_text(self) -> str:
        inherited = self.draft.inherited
        if not inherited.trail and self.draft.ref:
            return "No credentials are sent, unless a folder or a request has its own."
        if not inherited.trail:
            return "It uses the auth of the folder or collection that it is saved in."
        if inherited.auth is None or inherited.auth.type == "none":
            return "Its folders and collection have no auth, so none is sent."
        title = self._titles.get(inherited.auth.type, inherited.auth.type)
        return f'It uses the auth of "{inherited.auth_source}": {title}.'
