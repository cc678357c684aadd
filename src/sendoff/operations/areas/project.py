"""The workspace as a whole."""

import platform
from typing import Literal, Self

from sendoff import __version__
from sendoff.engine.secret_management import list_secrets
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem, StorageError
from sendoff.model.wording import counted
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, Usage, operation


class Project(Model):
    id: str
    name: str
    path: str
    collections: int
    requests: int
    test_files: int
    monitors: list[str]
    environments: list[str]
    active_environment: str | None
    read_only: bool
    production_allowed: bool
    private_networks_blocked: bool
    secrets_without_value: list[str] | None
    problems: list[Problem]


@operation(
    Effect.READS,
    usage=Usage(
        title="Describe the workspace",
        when="first, to learn where you are and what you may do.",
        when_not="to see inside a collection; use list_requests.",
        keywords="project overview status broken files open current connected permissions allowed read-only",
        minimal=True,
    ),
    example={},
)
async def get_active_project(context: Context, arguments: Arguments) -> Project:
    """Gives the workspace's name, size, active environment and broken files, and this server's limits."""
    workspace, caller = context.workspace, context.caller
    manifest, collections = workspace.manifest(), workspace.collections.outline()
    environments, tests = workspace.environments.files(), workspace.tests.files()
    monitors, active = workspace.monitors.files(), workspace.active_environment_id()
    return Project(
        id=manifest.id,
        name=manifest.name,
        path=str(workspace.root),
        collections=len(collections),
        requests=sum(len(collection.requests()) for collection in collections),
        test_files=len(tests),
        monitors=[file.name for file in monitors],
        environments=[file.environment.name for file in environments],
        active_environment=next(
            (file.environment.name for file in environments if file.environment.id == active), None
        ),
        read_only=caller.read_only,
        production_allowed=caller.production_unlocked or not caller.is_agent,
        private_networks_blocked=caller.network.block_private,
        secrets_without_value=[it.label for it in list_secrets(context.session) if not it.source] or None,
        problems=[
            *(problem for collection in collections for problem in collection.problems()),
            *(file.problem for file in environments if file.problem),
            *(file.problem for file in tests if file.problem),
            *(file.problem for file in monitors if file.problem),
            *(file.problem for file in workspace.evaluations.files() if file.problem),
            *(file.problem for file in workspace.presets.files() if file.problem),
        ],
    )


Level = Literal["ok", "warning", "problem"]


class Observation(Model):
    topic: str
    level: Level
    message: str
    hint: str = ""

    @classmethod
    def of(cls, problem: Problem, topic: str, level: Level) -> Self:
        return cls(topic=topic, level=level, message=problem.message, hint=problem.hint)


class Diagnosis(Model):
    observations: list[Observation]

    @property
    def exit_code(self) -> ExitCode:
        has_problem = any(observation.level == "problem" for observation in self.observations)
        return ExitCode.FINDINGS if has_problem else ExitCode.PASSED


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def diagnose_installation(context: Context, arguments: Arguments) -> Diagnosis:
    """Looks at this installation: versions, the settings file and the keyring."""
    session = context.session
    version = f"{__version__} on Python {platform.python_version()}, {platform.system()}"
    settings = session.home.settings_file
    try:
        keyring = Observation(topic="Keyring", level="ok", message=session.keychain.backend())
    except StorageError as error:
        keyring = Observation.of(error.problem, "Keyring", "warning")
    return Diagnosis(
        observations=[
            Observation(topic="Sendoff", level="ok", message=version),
            Observation(
                topic="Settings",
                level="ok",
                message=f"{settings}{'' if settings.exists() else ' (not made yet)'}",
            ),
            keyring,
        ]
    )


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def diagnose_workspace(context: Context, arguments: Arguments) -> Diagnosis:
    """Looks for broken files, secrets without a value, and local state that cannot be kept."""
    project = await get_active_project.function(context, arguments)
    size = f"{project.name} at {project.path}, with {counted(project.requests, 'request')}"
    observations = [Observation(topic="Workspace", level="ok", message=size)]
    observations += [Observation.of(problem, "File", "problem") for problem in project.problems]
    observations += [
        Observation(
            topic="Secret",
            level="warning",
            message=f"{secret.name} has no value in {secret.environment or 'the workspace'}.",
            hint="Save it with `sendoff secret set`, unless a request extracts it.",
        )
        for secret in list_secrets(context.session)
        if secret.source is None
    ]
    if warning := context.workspace.database.warning:
        observations.append(Observation(topic="Local state", level="problem", message=warning))
    return Diagnosis(observations=observations)
