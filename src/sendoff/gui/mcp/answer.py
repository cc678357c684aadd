"""What a server answered: to read, as it came, and with the messages that it took."""

from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from sendoff.gui.response.messages import MessageLogView
from sendoff.gui.response.status import StatusLine
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import Sections
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model import exact_json
from sendoff.model.content import content_of
from sendoff.model.exact_json import Json
from sendoff.model.json_layout import laid_out, starts_as_json
from sendoff.model.mcp.contents import Piece, pieces_of
from sendoff.model.results import Exchange

_LARGEST_READ = 1024 * 1024
_MOST_PICTURES = 4
_PICTURE_SIDE = 240


class AnswerPane(Switch):
    def __init__(self, tool: QWidget) -> None:
        placeholder = Placeholder()
        super().__init__(placeholder)
        self.placeholder = placeholder
        self._status = StatusLine(tool)
        self._banner = Banner((PADDING, 8, PADDING, 0))
        self._pictures = Slot()
        self._text, self._json = TextViewer("Content"), TextViewer("Result")
        self._messages = MessageLogView("Method")

        content = frame(column(self._pictures, self._text, grows=self._text))
        parts = {"Content": lambda: content, "JSON": lambda: self._json, "Messages": lambda: self._messages}
        self._sections = Sections("Parts of the answer", parts, "Content")
        self._view = frame(column(self._status, self._banner, self._sections, grows=self._sections))
        self.add(self._view)
        for part in (self._json, self._messages):  # so that they end with this pane, opened or not
            part.setParent(self)
            part.hide()

    def show_placeholder(self) -> Placeholder:
        self.show_only(self.placeholder)
        return self.placeholder

    def show_exchange(self, exchange: Exchange) -> None:
        if exchange.error:
            self.show_placeholder().report(exchange.error)
            return
        self._status.show_exchange(exchange)
        self._banner.warn("\n".join(exchange.warnings))
        self._json.show_pieces(laid_out(content_of(exchange).texts()), "json")
        self._messages.show_exchange(exchange)
        self._sections.set_count("Messages", len(exchange.messages or ()))

        pieces = _pieces_in(result_of(exchange))
        self._show_content(pieces)
        if not pieces:
            self._sections.bring_forward("JSON")
        self.show_only(self._view)

    def _show_content(self, pieces: Sequence[Piece]) -> None:
        pictures = [_picture(piece) for piece in pieces if piece.image][:_MOST_PICTURES]
        self._pictures.put(frame(row(*pictures, STRETCH, spacing=8, margins=(PADDING, 12, PADDING, 0))))
        self._pictures.setVisible(bool(pictures))

        said = "\n\n".join(f"[{it.caption}]\n{it.text}".rstrip() if it.caption else it.text for it in pieces)
        if said.lstrip().startswith(("{", "[")) and len(pieces) == 1 and starts_as_json(said, is_whole=True):
            self._text.show_pieces(laid_out([said]), "json")
        else:
            self._text.show_text(said)


def result_of(exchange: Exchange) -> dict[str, Json]:
    """Empty for one so large that reading it would hold the window up."""
    content = content_of(exchange)
    result: dict[str, Json] = exact_json.loads(content.text()) if 0 < content.size <= _LARGEST_READ else {}
    return result


def _pieces_in(result: dict[str, Json]) -> list[Piece]:
    if result.keys() == {"error"} and isinstance(error := result["error"], dict):
        return [Piece(str(error.get("message")), f"error {error.get('code', '')}".strip())]
    return pieces_of(result)


def _picture(piece: Piece) -> Label:
    label, picture = Label(), QPixmap()
    label.setAccessibleName(piece.caption)
    with suppress(ValueError):
        data = b64decode(piece.image)
        if data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8", b"RIFF")):  # an SVG could name local files
            picture.loadFromData(data)
    if max(picture.width(), picture.height()) > _PICTURE_SIDE:
        mode, smoothly = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(_PICTURE_SIDE, _PICTURE_SIDE, mode, smoothly)
    label.setPixmap(picture)
    return label
