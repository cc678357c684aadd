"""Draw the icon from the app's own mark and colour, in each form that a system wants."""

from layout import ICONS
from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from sendoff.gui.look.icons import phosphor
from sendoff.gui.look.tokens import LIGHT

_SIZES = (32, 48, 64, 128, 256, 512)


def draw_all() -> None:
    application = QGuiApplication(["icons", "-platform", "offscreen"])
    ICONS.mkdir(parents=True, exist_ok=True)
    sizes = {f"{size}.png": size for size in _SIZES} | {"sendoff.ico": 256, "sendoff.icns": 1024}
    for name, size in sizes.items():
        if not _drawn(size).save(str(ICONS / name)):
            raise OSError(f"Qt could not write {name}.")
    application.shutdown()


def _drawn(size: int) -> QImage:
    picture = QImage(size, size, QImage.Format.Format_ARGB32)
    picture.fill(Qt.GlobalColor.transparent)
    tile = _inset(QRectF(picture.rect()), size / 16)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(LIGHT["accent_fill"]))
        painter.drawRoundedRect(tile, size / 5, size / 5)

        mark = phosphor("paper-plane-tilt-fill", LIGHT["on_fill"], LIGHT["on_fill"])
        mark.paint(painter, _inset(tile, size / 10).translated(-size / 48, size / 48).toRect())
    return picture


def _inset(area: QRectF, margin: float) -> QRectF:
    return area.marginsRemoved(QMarginsF(margin, margin, margin, margin))
