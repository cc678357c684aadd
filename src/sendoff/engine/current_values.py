"""Current values: what `extract` or a person set, kept per environment and outside tracked files."""

import json
from collections.abc import Mapping

from sendoff.engine.variables import Verbatim
from sendoff.model.documents import Environment
from sendoff.safety.sealed import SealedShelf
from sendoff.safety.secrets import Secret, key_for
from sendoff.workspace.shelves import Shelf

CurrentValue = Verbatim | Secret


def issued_secret(name: str, value: str, environment: Environment | None, issuer: str) -> Secret:
    return Secret(name, value, "issued", environment, key_for(name), issuer=issuer)


class CurrentValues:
    def __init__(self, plain: Shelf, sealed: SealedShelf) -> None:
        self._plain = plain
        self._sealed = sealed

    @property
    def has_volatile_secrets(self) -> bool:
        return self._sealed.is_volatile

    def read(self, environment: Environment | None) -> dict[str, CurrentValue]:
        owner = environment.id if environment else ""
        values: dict[str, CurrentValue] = {
            name: Verbatim(text) for name, text in self._plain.read(owner).items()
        }
        for name, content in self._sealed.read(owner).items():
            value, issuer = json.loads(content)
            values[name] = issued_secret(name, value, environment, issuer)
        return values

    def write(self, changes: Mapping[str, CurrentValue | None], environment: Environment | None) -> None:
        """None clears a name."""
        owner = environment.id if environment else ""
        plain = {name: value.text if isinstance(value, Verbatim) else None for name, value in changes.items()}
        sealed = {
            name: json.dumps([value.value, value.issuer]) if isinstance(value, Secret) else None
            for name, value in changes.items()
        }
        self._sealed.write(sealed, owner)
        self._plain.write(plain, owner)
