"""The Auth section: a form for each type."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.draft import Draft, Inheritance
from sendoff.gui.request.sections import Section, note
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import PADDING, Slot, column, form, frame, labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.documents import Auth
from sendoff.model.exact_json import text_of


class _Field(NamedTuple):
    key: str
    caption: str
    example: str = ""
    choices: tuple[str, ...] = ()
    """The first is the default."""


class _Form(NamedTuple):
    title: str
    fields: tuple[_Field, ...] = ()


_INHERIT = "inherit"
_FORMS = {
    _INHERIT: _Form("Inherit"),
    "none": _Form("No auth"),
    "basic": _Form(
        "Basic", (_Field("username", "Username", "ada"), _Field("password", "Password", "{{password}}"))
    ),
    "bearer": _Form(
        "Bearer token", (_Field("token", "Token", "{{accessToken}}"), _Field("prefix", "Prefix", "Bearer"))
    ),
    "apikey": _Form(
        "API key",
        (
            _Field("name", "Key name", "X-API-Key"),
            _Field("value", "Key value", "{{apiKey}}"),
            _Field("in", "Send in", choices=("header", "query", "cookie")),
        ),
    ),
}


class AuthSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._set_aside: dict[str, Auth | None] = {}
        self._type = Choice("Auth type", (Alternative(key, known.title) for key, known in _FORMS.items()))
        self._fields = Slot()
        self.setLayout(column(form(labelled("Type", self._type), self._fields)))
        self._type.chosen.connect(self._switch)
        draft.inheritance_changed.connect(self.show_draft)

    def show_draft(self) -> None:
        self._type.select(self._kind)
        self._fields.put(frame(column(*self._contents(), spacing=PADDING)))

    @property
    def _kind(self) -> str:
        auth = self.draft.request.auth
        return auth.type if auth else _INHERIT

    def _contents(self) -> list[QWidget]:
        auth = self.draft.request.auth
        if auth is None or auth.type == _INHERIT:
            return [note(_explanation_of(self.draft.inheritance))]
        if auth.type == "none":
            return [note("No credentials are sent, whatever its folders and collection have.")]
        return [labelled(field.caption, self._input(field, auth)) for field in _form_of(auth).fields]

    def _input(self, field: _Field, auth: Auth) -> QWidget:
        value = text_of(auth.options.get(field.key, ""))
        if field.choices:
            choice = Choice(field.caption, (Alternative(key, key.capitalize()) for key in field.choices))
            choice.select(value or field.choices[0])
            choice.chosen.connect(lambda key: self._set(field.key, key))
            return choice

        editor = LineEditor(field.caption, self.draft.variables, field.example)
        editor.show_text(value)
        editor.edited.connect(lambda text: self._set(field.key, text))
        return editor

    def _set(self, key: str, text: str) -> None:
        auth = self.draft.request.auth
        written = (auth.as_written() if auth else {}) | {key: text}
        if not text:
            del written[key]
        self.draft.edit(auth=Auth.model_validate(written))

    def _switch(self, kind: str) -> None:
        """What was typed for another type comes back if the person does."""
        self._set_aside[self._kind] = self.draft.request.auth
        self.draft.edit(auth=self._set_aside.get(kind, None if kind == _INHERIT else Auth(type=kind)))
        self.show_draft()


def _explanation_of(inheritance: Inheritance | None) -> str:
    if inheritance is None:
        return "It uses the auth of the folder or collection that it is saved in."
    if inheritance.auth is None or inheritance.auth.type == "none":
        return "Its folders and collection have no auth, so none is sent."
    return f'It uses the auth of "{inheritance.source}": {_form_of(inheritance.auth).title}.'


def _form_of(auth: Auth) -> _Form:
    """A type that has no form, as an import may bring, shows the keys that it has."""
    return _FORMS.get(auth.type) or _Form(auth.type, tuple(_Field(key, key) for key in auth.options))
