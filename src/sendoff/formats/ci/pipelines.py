"""From a command to a pipeline's file, with what its owner has still to do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from sendoff import __version__
from sendoff.formats.ci.commands import Command, place_of, repository_of
from sendoff.formats.ci.job import Job, option, quoted
from sendoff.formats.ci.models import command_to_add
from sendoff.formats.ci.needs import NeededSecret
from sendoff.formats.ci.systems import SYSTEMS
from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.entries import values_of
from sendoff.model.errors import UsageError
from sendoff.model.origins import is_loopback, origin_of
from sendoff.model.pipelines import System
from sendoff.model.wording import counted

_VARIABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

_WHEEL = f"vendor/sendoff-{__version__}-py3-none-any.whl"
"""Never the bare name, under which PyPI may have someone else's package."""


@dataclass(frozen=True)
class Wishes:
    system: System
    shards: int = 1
    install: str = ""
    allow_production: bool = False


class Pipeline(Model):
    provider: System
    path: str
    """Where the system looks for it, from the root of the repository."""

    content: str
    command: str
    environment: str | None
    secrets: list[NeededSecret]
    create_in: str
    """Where the secrets are created."""

    warnings: list[str]


def pipeline_for(command: Command, wishes: Wishes, root: Path) -> Pipeline:
    needs, writer = command.needs, SYSTEMS[wishes.system]
    if command.parts is not None and wishes.shards > command.parts:
        message = (
            f"A run of {counted(command.parts, 'part')} cannot be shared out among {wishes.shards} shards."
        )
        raise UsageError("invalid_arguments", message, "Use fewer: a shard with nothing to run fails.")
    if odd := next((name for name in needs.process_variables if not _VARIABLE_NAME.fullmatch(name)), None):
        hint = "Use only letters, digits and _ in it."
        raise UsageError("invalid_arguments", f'No CI system can supply the variable "{odd}".', hint)

    allowing = [
        "sendoff",
        "allow",
        "env",
        *map(quoted, needs.process_variables),
        option("workspace", place_of(root)),
    ]
    wanted = {"ai": needs.models, "databases": needs.has_database, "load": command.is_load_test}
    extras = ",".join(name for name, is_needed in wanted.items() if is_needed)
    job = Job(
        title=command.title,
        requirement=wishes.install or (f"{_WHEEL}[{extras}]" if extras else _WHEEL),
        preparations=[
            *([allowing] if needs.process_variables else []),
            *map(command_to_add, needs.models.values()),
        ],
        command=[
            *command.words,
            *(["--trust-scripts"] if needs.has_scripts or needs.has_mcp_servers else []),
            *(["--allow-production"] if wishes.allow_production else []),
        ],
        variables=sorted(needs.secrets),
        shards=wishes.shards,
        junit_flags=command.junit_flags,
    )
    return Pipeline(
        provider=wishes.system,
        path=writer.file.format("-".join(re.findall(r"[a-z0-9]+", job.label.lower()))[:60] or "tests"),
        content=writer.write(job),
        command=" ".join(job.command),
        environment=command.environment.name if command.environment else None,
        secrets=[needs.secrets[name] for name in job.variables],
        create_in=writer.secrets_place,
        warnings=list(_warnings(command, wishes, root)),
    )


def _warnings(command: Command, wishes: Wishes, root: Path) -> Iterator[str]:
    environment = command.environment
    if repository_of(root) is None:
        yield "The workspace is in no git repository, so the pipeline takes it to be the root of one."
    if environment and environment.production and not wishes.allow_production:
        yield f'"{environment.name}" is production, and the pipeline is not allowed to change data there.'
    if environment and (name := next(_local_variables(environment), None)):
        yield f'In "{environment.name}", {name} is this machine. The job has to start that server itself.'
    if wishes.shards > 1 and command.splits_a_collection:
        yield "Each top-level folder or request may run alone, so none may rely on another, such as a login."
    if command.is_load_test:
        yield "It loads only local and private hosts, unless you add --allow-remote to its command."
    if command.needs.models:
        yield "It sets up the providers that you have here. The job has to be able to reach them."
    if not wishes.install:
        yield (
            f"It installs {_WHEEL} from your repository. Make that with "
            "`pip wheel --no-deps -w vendor SENDOFFS_FOLDER` and commit it, or have it install a git URL."
        )


def _local_variables(environment: Environment) -> Iterator[str]:
    for name, value in values_of(environment.variables).items():
        if (origin := origin_of(value)) and is_loopback(urlsplit(origin).hostname or ""):
            yield name
