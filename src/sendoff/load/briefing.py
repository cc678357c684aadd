"""All that a worker is told, and the session that it makes of it. It travels by pipe alone."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from sendoff.engine.auth.tokens import TokenStore
from sendoff.engine.current_values import CurrentValue, CurrentValues
from sendoff.engine.options import Row, SendOptions
from sendoff.engine.session import Session
from sendoff.load.admission import Leave
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.safety.keychain import Keychain
from sendoff.safety.sealed import SealedShelf
from sendoff.workspace.home import Home
from sendoff.workspace.shelves import Shelf


@dataclass(frozen=True)
class Share:
    """One worker's part. Users, iterations and arrivals are numbered from 0, and dealt out in turn."""

    number: int
    of: int

    def among(self, count: int) -> range:
        return range(self.number, count, self.of)


@dataclass(frozen=True)
class Briefing:
    root: Path
    home: Path
    caller: Caller
    options: SendOptions
    setup: LoadSetup
    choices: PersonalChoices
    leave: Leave
    keyring: Mapping[str, str | None]
    secret_variables: Mapping[str, str]
    current_values: Mapping[str, CurrentValue]
    share: Share
    rows: Sequence[Row]

    async def open_session(self) -> Session:
        """It never asks the keyring, which might prompt, and keeps all that it is given in memory."""
        os.environ.update(self.secret_variables)
        session = Session(self.root, Home(self.home), _HandedKeychain(self.home, self.keyring))
        session.current_values = _HandedValues(self.current_values)
        session.cookies = _in_memory(session)
        session.tokens = TokenStore(_in_memory(session), session.redactor)
        await session.learn_secrets()
        return session

    def caller_in_worker(self) -> Caller:
        approvals = self.leave.approvals
        return replace(self.caller, review=approvals.enforcing() if approvals else None)

    def session_of_user(self, shared: Session) -> Session:
        """With logins of its own. One redactor for all would have to search for every user's tokens."""
        session = copy(shared)
        session.redactor = shared.redactor.fork()
        session.tokens = TokenStore(_in_memory(shared), session.redactor)
        for name, token in self.leave.tokens.items():
            session.tokens.keep(name, token, self.options.environment)
        return session


class _HandedKeychain(Keychain):
    def __init__(self, home: Path, values: Mapping[str, str | None]) -> None:
        super().__init__(home)
        self._values = values
        self.cipher = None

    def get(self, account: str) -> str | None:
        return self._values.get(account)


class _HandedValues(CurrentValues):
    def __init__(self, values: Mapping[str, CurrentValue]) -> None:
        self._values = values

    def read(self, environment: Environment | None) -> dict[str, CurrentValue]:
        return dict(self._values)


class _NoShelf(Shelf):
    def __init__(self) -> None: ...

    def read(self, environment_id: str = "") -> dict[str, str]:
        return {}

    def write(self, changes: Mapping[str, str | None], environment_id: str = "") -> None: ...


def _in_memory(session: Session) -> SealedShelf:
    return SealedShelf(_NoShelf(), session.keychain)
