"""What is costly to set up or is asked of a person only once, and so is shared by the pipelines of a run."""

from collections import defaultdict
from collections.abc import Hashable

from sendoff.engine.auth.scheme import Memory
from sendoff.engine.options import SendOptions
from sendoff.engine.production import production_origins
from sendoff.engine.protocols.kept import Kept
from sendoff.engine.scripts.pool import SandboxPool
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.tree import Step
from sendoff.safety.guards import OriginGuard, ProductionGuard
from sendoff.workspace.history import Record


class Provisions:
    def __init__(self, session: Session, caller: Caller, options: SendOptions) -> None:
        self.session = session
        self.caller = caller
        self.options = options

        environment = options.environment
        guarded = production_origins(session, session.workspace.environments.guarded())
        self.production = ProductionGuard(caller, environment, guarded, allowed=options.allow_production)
        self.origins = OriginGuard(caller, session.grants, environment)

        self.trusted_scripts = frozenset(session.grants.read().scripts)
        # One for each level of trust: scripts share their globals, and could leave a trap there.
        self.sandboxes = {True: SandboxPool(), False: SandboxPool()}

        self.connections = options.connections or Kept()
        self.tokens = session.tokens.read(environment)
        self.logins: dict[tuple[str, str], Step] = {}
        self.auth_memories = defaultdict[Hashable, Memory](dict)
        self.unsaved_records: list[Record] = []

    async def aclose(self) -> None:
        if self.connections is not self.options.connections:
            await self.connections.aclose()
        for pool in self.sandboxes.values():
            await pool.close()
