"""One window for each workspace. A second launch, or a link, hands over to the one that is open."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from sendoff.model.refs import Ref
from sendoff.operations.start import user_folder

_PATIENCE_MS = 3000


def _socket_name(root: Path) -> str:
    owner_and_workspace = os.fsencode(user_folder()) + b"\0" + os.fsencode(root.resolve())
    return f"sendoff-{hashlib.sha256(owner_and_workspace).hexdigest()[:20]}"


def hand_over(root: Path, ref: Ref | None = None) -> bool:
    """Bring this workspace's window forward, at `ref` if there is one. False when no window has it open."""
    socket = QLocalSocket()
    socket.connectToServer(_socket_name(root))
    if not socket.waitForConnected(_PATIENCE_MS):
        return False
    socket.write(f"{ref.model_dump_json() if ref else ''}\n".encode())
    socket.waitForBytesWritten(_PATIENCE_MS)
    socket.disconnectFromServer()
    return True


class Presence(QObject):
    summoned = Signal(object)
    """Carries a ref, or None. It is only ever shown: nothing is sent or changed."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def announce(self, root: Path | None) -> None:
        self._server.close()
        if root:
            QLocalServer.removeServer(_socket_name(root))  # what a crash left behind
            self._server.listen(_socket_name(root))

    def _accept(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(lambda: self._read(socket))
        socket.disconnected.connect(socket.deleteLater)

    def _read(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            line = bytes(socket.readLine().data()).strip()
            with suppress(ValidationError):
                self.summoned.emit(Ref.model_validate_json(line) if line else None)
