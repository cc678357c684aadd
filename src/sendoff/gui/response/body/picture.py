"""An image body, fitted to the room that there is."""

from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QByteArray, QRect, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QImageReader, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.look import theme
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.widgets.layouts import PADDING, Switch, column
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.body_forms import Received

_LARGEST = QSize(2048, 2048)
_CHECK_SIZE = 8
_FIT = Qt.AspectRatioMode.KeepAspectRatio


class _Decoded(NamedTuple):
    image: QImage
    caption: str


class _Easel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Response image")

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(PADDING, PADDING, -PADDING, -PADDING)
        area = QRect(room.topLeft(), _within(self.image.size(), room.size()))
        area.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setBrushOrigin(area.topLeft())
            painter.fillRect(area, _chequers())
            painter.drawImage(area, self.image)


class PictureView(QWidget):
    def __init__(self, body: Received, engine: EngineThread) -> None:
        super().__init__()
        self._easel = _Easel()
        self._failure = Placeholder("image", "This image cannot be shown", "It is damaged, or too large.")
        self._switch = Switch(self._easel, self._failure)
        self._footnote = Footnote()
        self.setLayout(column(self._switch, self._footnote, grows=self._switch))
        dialogs.attempt(self, self._show(body, engine))

    async def _show(self, body: Received, engine: EngineThread) -> None:
        decoded = await engine.compute(lambda: _decoded(body))
        if decoded is None:
            self._switch.show_only(self._failure)
            return
        self._easel.image = decoded.image
        self._easel.update()
        self._footnote.say(decoded.caption)


def _decoded(body: Received) -> _Decoded | None:
    data = body.content.read(0, body.content.size)
    try:
        source = QByteArray(_without_images(data) if body.form == "svg" else data)
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        return None

    buffer = QBuffer(source)
    reader = QImageReader(buffer, b"svg" if body.form == "svg" else b"")
    reader.setAutoTransform(True)
    kind, size = reader.format().toStdString().upper(), reader.size()
    if size.isValid():
        reader.setScaledSize(_within(size, _LARGEST))
    image = reader.read()
    return (
        None if image.isNull() else _Decoded(image, f"{kind}, {size.width():,} by {size.height():,} pixels")
    )


def _without_images(svg: bytes) -> bytes:
    """Qt would read the files that they name. Parsing also drops any `<?xml-stylesheet?>`."""
    root = ElementTree.fromstring(svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag in ("image", "feImage"):
            element.clear()
            element.tag = "desc"
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    written: bytes = ElementTree.tostring(root)
    return written


def _within(size: QSize, room: QSize) -> QSize:
    """Smaller if it must be, and never larger."""
    return size.scaled(size.boundedTo(room), _FIT).expandedTo(QSize(1, 1))


def _chequers() -> QBrush:
    """What shows through where an image is transparent."""
    tile = QPixmap(2 * _CHECK_SIZE, 2 * _CHECK_SIZE)
    tile.fill(theme.colour("canvas"))
    with QPainter(tile) as painter:
        for corner in (0, _CHECK_SIZE):
            painter.fillRect(corner, corner, _CHECK_SIZE, _CHECK_SIZE, theme.colour("selected"))
    return QBrush(tile)
