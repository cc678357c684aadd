"""What this computer keeps for one environment, or for the workspace, outside its file."""

from PySide6.QtCore import QObject, Signal

from sendoff.gui.backend import Backend
from sendoff.model.errors import Problem
from sendoff.operations.areas.secrets import OwnSecret, describe_secrets
from sendoff.operations.areas.variables import CurrentValueInfo, InEnvironment, describe_current_values


class Kept(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, backend: Backend, environment_id: str) -> None:
        super().__init__(parent)
        self.backend = backend
        self.environment_id = environment_id
        """Empty for the workspace."""

        self.secrets: dict[str, OwnSecret] = {}
        self.keyring_problem: Problem | None = None
        self.current_values: dict[str, CurrentValueInfo] = {}

    async def read(self) -> None:
        owner = InEnvironment(environment=self.environment_id)
        described = await self.backend.run(describe_secrets, owner)
        current = await self.backend.run(describe_current_values, owner)
        self.secrets = {secret.status.name: secret for secret in described.secrets}
        self.keyring_problem = described.keyring_problem
        self.current_values = {value.key: value for value in current.values}
        self.changed.emit()
