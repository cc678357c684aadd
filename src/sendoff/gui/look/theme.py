"""Dress the application in the tokens, and hand them to widgets that paint themselves."""

from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from sendoff.gui.look.icons import phosphor
from sendoff.gui.look.tokens import DARK, LIGHT, Token
from sendoff.model.settings import Theme

_Role = QPalette.ColorRole
_PALETTE: dict[QPalette.ColorRole, Token] = {
    _Role.Window: "canvas",
    _Role.WindowText: "text",
    _Role.Base: "canvas",
    _Role.AlternateBase: "panel",
    _Role.Text: "text",
    _Role.PlaceholderText: "faint",
    _Role.Button: "raised",
    _Role.ButtonText: "text",
    _Role.Highlight: "highlight",
    _Role.HighlightedText: "text",
    _Role.Accent: "accent",
    _Role.ToolTipBase: "raised",
    _Role.ToolTipText: "text",
}
_CHOSEN = "theme"
_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_MONOSPACE_FAMILIES = ("JetBrains Mono", "SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono")

_colours = dict(LIGHT)


def install(application: QApplication, chosen: Theme = "system") -> None:
    application.setStyle("Fusion")
    application.setFont(text_font())
    choose(chosen)
    application.styleHints().colorSchemeChanged.connect(lambda: _follow(application))
    application.setWindowIcon(icon("paper-plane-tilt-fill", "accent_fill"))


def choose(chosen: Theme) -> None:
    application = QApplication.instance()
    if isinstance(application, QApplication) and application.property(_CHOSEN) != chosen:
        application.setProperty(_CHOSEN, chosen)
        application.styleHints().setColorScheme(_SCHEMES[chosen])  # for the title bar and native dialogs
        _follow(application)


def _follow(application: QApplication) -> None:
    chosen = application.property(_CHOSEN)
    scheme = application.styleHints().colorScheme() if chosen == "system" else _SCHEMES[chosen]
    apply(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)


def apply(application: QApplication, colours: dict[Token, str]) -> None:
    """Every widget then gets a `StyleChange` event, on which it renews any colours that it has copied."""
    _colours.update(colours)
    palette = QPalette(colour("raised"), colour("canvas"))
    for role, token in _PALETTE.items():
        palette.setColor(role, colour(token))
    application.setPalette(palette)
    application.setStyleSheet(_stylesheet(colours))


def _stylesheet(colours: dict[Token, str]) -> str:
    sheets = sorted((files("sendoff.gui.look") / "styles").iterdir(), key=lambda sheet: sheet.name)
    template = Template("\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    tones = (f'QLabel[tone="{token}"][tone] {{ color: {value}; }}' for token, value in colours.items())
    return "\n".join([template.substitute({str(token): value for token, value in colours.items()}), *tones])


def colour(token: Token) -> QColor:
    return QColor(_colours[token])


def icon(name: str, tone: Token = "muted") -> QIcon:
    return phosphor(name, _colours[tone], _colours["outline"])


def text_font(size: int = 13, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    return _font(_family(("Inter",), QFontDatabase.SystemFont.GeneralFont), size, weight)


def data_font(size: int = 12, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    return _font(_family(_MONOSPACE_FAMILIES, QFontDatabase.SystemFont.FixedFont), size, weight)


def method_font() -> QFont:
    return data_font(10, QFont.Weight.Bold)


@cache
def _family(preferred: tuple[str, ...], fallback: QFontDatabase.SystemFont) -> str:
    return next(filter(QFontDatabase.hasFamily, preferred), QFontDatabase.systemFont(fallback).family())


@cache
def _font(family: str, size: int, weight: QFont.Weight) -> QFont:
    font = QFont(family)
    font.setPixelSize(size)
    font.setWeight(weight)
    font.setFeature(QFont.Tag("calt"), 0)  # ligatures would draw `!=` or `->` as characters nobody typed
    return font
