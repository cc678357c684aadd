"""The form for how requests travel. Each setting is either set here or inherited."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.widgets.certificates import authority_table, certificate_table
from sendoff.gui.widgets.controls import Label, text_field
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import Table
from sendoff.model.settings import ClientCertificate, HttpSettings
from sendoff.model.wording import duration_to_type

_CONTROL_WIDTH = 168
_UNSET = "Default"
_SWITCH_VALUES = {_UNSET: None, "On": True, "Off": False}
_BLANK_ROWS = ("", ClientCertificate(host="", cert=""))


class _Setting(QWidget):
    """A title with its control at the right, and beneath them whatever else it needs."""

    changed = Signal(object)
    """Carries the new value, or None to inherit it."""

    def lay_out(self, control: QWidget, explanation: str, *beneath: QWidget) -> None:
        control.setFixedWidth(_CONTROL_WIDTH)
        texts = column(
            Label(control.accessibleName(), wraps=True),
            Label(explanation, tone="muted", role="note", wraps=True),
        )
        self.setLayout(column(row(texts, control, spacing=PADDING, grows=texts), *beneath, spacing=8))

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_inherited(self, value: Any) -> None:
        """Say what applies while it is not set here."""
        raise NotImplementedError


class _Switch(_Setting):
    def __init__(self, title: str, explanation: str) -> None:
        super().__init__()
        self._choice = _choice(title, "On", "Off")
        self.lay_out(self._choice, explanation)
        self._choice.chosen.connect(lambda key: self.changed.emit(_SWITCH_VALUES[key]))

    def show_value(self, value: bool | None) -> None:
        self._choice.select(next(key for key, meant in _SWITCH_VALUES.items() if meant is value))

    def show_inherited(self, value: bool | None) -> None:
        title = _UNSET if value is None else f"Inherited: {'on' if value else 'off'}"
        self._choice.renew(
            [Alternative(_UNSET, title, "muted"), Alternative("On", "On"), Alternative("Off", "Off")]
        )


class _Typed(_Setting):
    """`HttpSettings` reads what is typed, so the form takes just what a file may hold."""

    def __init__(self, key: str, title: str, explanation: str, complaint: str) -> None:
        super().__init__()
        self._key = key
        self._complaint = complaint
        self._field = text_field(title, _UNSET)
        self._fault = Label(tone="bad", role="note", wraps=True)
        self.lay_out(self._field, explanation, self._fault)
        self._fault.hide()
        self._field.textEdited.connect(self._read)

    def show_value(self, value: int | None) -> None:
        self._field.setText("" if value is None else self._written(value))
        self._fault.hide()

    def show_inherited(self, value: int | None) -> None:
        self._field.setPlaceholderText(_UNSET if value is None else f"Inherited: {self._written(value)}")

    def _written(self, value: int) -> str:
        return str(value)

    def _read(self, text: str) -> None:
        try:
            settings = HttpSettings.model_validate({self._key: text.strip() or None})
        except ValidationError:
            self._fault.say(self._complaint)
        else:
            self._fault.hide()
            self.changed.emit(getattr(settings, self._key))


class _Duration(_Typed):
    def _written(self, value: int) -> str:
        return duration_to_type(value)


class _Text(_Setting):
    """Text that can also be set to nothing, which is not the same as inheriting it."""

    def __init__(self, title: str, explanation: str, editor: LineEditor, *, empty: str, filled: str) -> None:
        super().__init__()
        self._editor = editor
        self._empty, self._filled = empty, filled
        self._choice = _choice(title, empty, filled)
        self.lay_out(self._choice, explanation, editor)
        self._choice.chosen.connect(self._announce)
        editor.edited.connect(self._announce)

    def show_inherited(self, value: str | None) -> None:
        self._choice.renew(_alternatives(value is not None, self._empty, self._filled))

    def show_value(self, value: str | None) -> None:
        self._choice.select(_UNSET if value is None else self._filled if value else self._empty)
        self._editor.show_text(value or "")
        self._editor.setVisible(bool(value))

    def _announce(self) -> None:
        key = self._choice.key
        self._editor.setVisible(key == self._filled)
        self.changed.emit({self._empty: "", self._filled: self._editor.text}.get(key))


class _Files(_Setting):
    _SET_HERE = "Set here"

    def __init__(self, title: str, explanation: str, table: Table[Any]) -> None:
        super().__init__()
        self._table = table
        self._choice = _choice(title, self._SET_HERE)
        self.lay_out(self._choice, explanation, table)
        self._choice.chosen.connect(self._announce)
        table.edited.connect(self._announce)

    def show_inherited(self, value: tuple[object, ...] | None) -> None:
        self._choice.renew(_alternatives(value is not None, self._SET_HERE))

    def show_value(self, value: tuple[object, ...] | None) -> None:
        self._choice.select(_UNSET if value is None else self._SET_HERE)
        self._table.show_values(value or ())
        self._table.setHidden(value is None)

    def _announce(self) -> None:
        is_set = self._choice.key == self._SET_HERE
        self._table.setVisible(is_set)
        filled = tuple(value for value in self._table.values if value not in _BLANK_ROWS)
        self.changed.emit(filled if is_set else None)


def _choice(name: str, *titles: str) -> Choice:
    return Choice(name, _alternatives(False, *titles))


def _alternatives(is_inherited: bool, *titles: str) -> list[Alternative]:
    unset = Alternative(_UNSET, "Inherited" if is_inherited else _UNSET, "muted")
    return [unset, *(Alternative(title, title) for title in titles)]


class ConnectionForm(QWidget):
    """It has no margins and does not scroll, so put it in a `form`."""

    edited = Signal(object)
    """Carries the whole `HttpSettings`."""

    def __init__(self, variables: Variables, root: Path | None = None) -> None:
        """A chosen file that lies under `root` is named from there."""
        super().__init__()
        self._settings = HttpSettings()
        common, self._rare = _common_settings(variables, root), _rare_settings(variables)
        self._fields = common | self._rare
        self._fold = Fold("More settings", *self._rare.values())
        self.setLayout(column(*common.values(), self._fold, spacing=PADDING))

        for key, field in self._fields.items():
            field.show_value(None)
            field.changed.connect(lambda value, key=key: self._set(key, value))

    def show_settings(self, settings: HttpSettings) -> None:
        previous, self._settings = self._settings, settings
        for key, field in self._fields.items():
            if getattr(settings, key) != getattr(previous, key):
                field.show_value(getattr(settings, key))
        if any(getattr(settings, key) is not None for key in self._rare):
            self._fold.unfold()

    def show_inherited(self, settings: HttpSettings) -> None:
        for key, field in self._fields.items():
            field.show_inherited(getattr(settings, key))

    def _set(self, key: str, value: object) -> None:
        self._settings = self._settings.replace(**{key: value})
        self.edited.emit(self._settings)


def _common_settings(variables: Variables, root: Path | None) -> dict[str, _Setting]:
    proxy = LineEditor("Proxy address", variables, "http://proxy.example.com:8080")
    return {
        "timeout": _Duration(
            "timeout",
            "Timeout",
            "30s by default. 0 waits for ever.",
            "Write a time such as 500ms, 30s or 2m.",
        ),
        "follow_redirects": _Switch("Follow redirects", "On by default."),
        "use_cookies": _Switch("Use the cookie jar", "Send its cookies, and keep new ones."),
        "http2": _Switch("HTTP/2", "Off always uses HTTP/1.1."),
        "proxy": _Text("Proxy", "HTTP or SOCKS.", proxy, empty="No proxy", filled="This proxy"),
        "verify_tls": _Switch("Verify TLS certificates", "Off accepts any certificate."),
        "ca_files": _Files("CA files", "For a private authority.", authority_table(variables, root)),
        "client_certificates": _Files(
            "Client certificates", "For mutual TLS.", certificate_table(variables, root)
        ),
    }


def _rare_settings(variables: Variables) -> dict[str, _Setting]:
    hosts = LineEditor("Hosts that skip the proxy", variables, "localhost,.internal.example.com")
    return {
        "no_proxy": _Text(
            "Skip the proxy for", "NO_PROXY by default.", hosts, empty="No host", filled="These hosts"
        ),
        "max_redirects": _Typed(
            "max_redirects", "Most redirects", "More than this is an error.", "Write a whole number."
        ),
        "keep_method_on_redirect": _Switch("Keep the method on a redirect", "Also after a 301, 302 or 303."),
        "referer_on_redirect": _Switch("Send Referer on a redirect", "Off by default."),
        "traceparent": _Switch("Send traceparent", "The server's spans then join Sendoff's trace."),
        "prune_body": _Switch("Leave out the body of a GET", "As Postman does."),
    }
