"""From the flags of `sendoff test` to the operation's arguments."""

from dataclasses import dataclass
from pathlib import Path

from sendoff.cli.flow_paths import Located, locate
from sendoff.cli.running import Presentation
from sendoff.cli.shared_choices import SharedChoices
from sendoff.cli.terminal import is_file
from sendoff.operations.areas.flow_terminal import TestsOfPerson
from sendoff.operations.arguments import parse_arguments
from sendoff.operations.terminal_conduct import data_name


@dataclass(frozen=True)
class FlowFlags(SharedChoices):
    paths: tuple[str, ...]
    tags: tuple[str, ...]
    name: str
    inputs: tuple[tuple[str, str], ...]
    data: str
    rows: int | None
    concurrency: int | None
    bail: bool
    rerun_failed: str
    step: str
    from_step: str
    seed: str
    environments: tuple[str, ...]
    lists: bool
    watch: bool

    def located(self) -> Located:
        needs_workspace = bool(self.environment or self.environments or self.rerun_failed or self.seed)
        return locate(self.paths, self.workspace, self.network, needs_workspace=needs_workspace)

    def arguments(self, located: Located) -> TestsOfPerson:
        root = located.terminal.dispatcher.session.workspace.root
        data_file = self._data_file()
        chosen = {
            "paths": list(located.paths),
            "tags": listed(self.tags),
            "name": self.name,
            "environment": self.environment,
            "inputs": dict(self.inputs),
            "data": data_name(data_file, root) if data_file else self.data,
            "query": self.query,
            "rows": self.rows,
            "concurrency": self.concurrency,
            "retries": self.retries,
            "sender": self.sender,
            "bail": self.bail,
            "require_checks": self.require_checks,
            "shard": self.shard,
            "step": self.step,
            "from": self.from_step,
            "seed_run_id": self.seed,
            "run_id": self.rerun_failed,
            "allow_production": self.allow_production,
        }
        local = self._conduct() | {"folder": located.folder, "data_file": data_file}
        return parse_arguments(TestsOfPerson, chosen).model_copy(update=local)

    def presentation(self) -> Presentation:
        return self._presentation({})

    def _data_file(self) -> Path | None:
        """None for a database, or for a name that the workspace is to look up."""
        path = self._file(self.data)
        return path if path and is_file(path) else None


def listed(lists: tuple[str, ...]) -> list[str]:
    """The values of a flag that can be repeated, or be given several with commas."""
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]
