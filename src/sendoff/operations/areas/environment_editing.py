"""Making, naming, ordering and editing environments, and the variables that all of them share."""

from typing import Annotated

from pydantic import Field, StringConstraints

from sendoff.engine.production import keep_production_guarded
from sendoff.engine.secret_management import check_name, status_of
from sendoff.model.base import Model, Text
from sendoff.model.documents import Environment
from sendoff.model.entries import Entries
from sendoff.model.revisions import combine_or_refuse
from sendoff.operations.areas.environments import ChangedEnvironments, EnvironmentSummary, summarise
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Decoded, Name
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.safety.guards import refuse_locked_production
from sendoff.workspace.flow_mentions import repoint_suites

_FOR_A_PERSON = Effect.WRITES | Effect.PERSON_ONLY

Stripped = Annotated[str, StringConstraints(strip_whitespace=True)]


class NamesEnvironment(Arguments):
    environment: Name = Field(description="Its name or id.")


class AddEnvironment(Arguments):
    name: Stripped


@operation(_FOR_A_PERSON, example={"name": "Staging"})
async def add_environment(context: Context, arguments: AddEnvironment) -> EnvironmentSummary:
    """Makes an empty environment."""
    environments = context.workspace.environments
    with context.workspace.store.lock():
        environments.vet_name(arguments.name)
        return summarise(context, environments.add(Environment(name=arguments.name)))


class RenameEnvironment(NamesEnvironment):
    name: Stripped


@operation(_FOR_A_PERSON, example={"environment": "Local", "name": "Laptop"})
async def rename_environment(context: Context, arguments: RenameEnvironment) -> ChangedEnvironments:
    """Renames an environment. It is no tool, since the name decides which SENDOFF_SECRET_ variables apply."""
    environments = context.workspace.environments
    old = environments.find(arguments.environment)
    new = environments.rename(old.id, arguments.name)
    repoint_suites(context.workspace, old, new)
    warnings = []
    for name in old.secrets:
        before, after = (status_of(context.session, name, version).source for version in (old, new))
        if before and before != after:
            warnings.append(f"{name} no longer comes from {before}.")
    return ChangedEnvironments(environments=[summarise(context, new)], warnings=warnings)


class DuplicateEnvironment(NamesEnvironment):
    name: AnyText = Field(default="", description="The copy's name. By default, the original's and \"copy\".")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Duplicate an environment",
        when="a new one should start out with the variables of one that exists.",
        when_not="for an empty one; use set_environment_variable with create.",
        keywords="copy clone new based like from template",
    ),
    example={"environment": "Local", "name": "Preview"},
)
async def duplicate_environment(context: Context, arguments: DuplicateEnvironment) -> EnvironmentSummary:
    """Copies an environment's variables, its production flag and the names of its secrets, but never their
    values or origins.
    """
    environments = context.workspace.environments
    with context.workspace.store.lock():
        original = environments.find(arguments.environment)
        refuse_locked_production(context.caller, original)
        if name := arguments.name.strip():
            environments.vet_name(name)
        copy = original.replace(id="", name=name or f"{original.name} copy")
        keep_production_guarded(context.session, context.caller, copy)
        return summarise(context, environments.add(copy))


class ReorderEnvironments(Arguments):
    environments: Annotated[list[Name], Decoded] = Field(
        min_length=1, description="Names or ids, first to last. Any that are left out follow, as they were."
    )


class EnvironmentOrder(Model):
    environments: list[str]


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Reorder environments",
        when="the user wants them listed in another order.",
        when_not="to choose the one in use; use set_environment.",
        keywords="sort arrange order picker first last",
    ),
    example={"environments": ["Local"]},
)
async def reorder_environments(context: Context, arguments: ReorderEnvironments) -> EnvironmentOrder:
    """Sets the order in which environments are listed and offered."""
    environments = context.workspace.environments
    environments.reorder(arguments.environments)
    return EnvironmentOrder(environments=[file.environment.name for file in environments.files()])


def _lifting_the_guard(context: Context, name: str) -> str | None:
    environment = context.workspace.environments.find(name)
    if not environment.production:
        return None
    return (
        f'take the production guard off "{environment.name}": sends will change data there without asking, '
        "and agents may use it"
    )


class SetProduction(NamesEnvironment, Confirmable):
    production: bool


def _what_the_flag_loses(context: Context, arguments: SetProduction) -> str | None:
    return None if arguments.production else _lifting_the_guard(context, arguments.environment)


@operation(_FOR_A_PERSON, consent=_what_the_flag_loses, example={"environment": "Local", "production": True})
async def set_production(context: Context, arguments: SetProduction) -> EnvironmentSummary:
    """Marks an environment as production, or with consent takes the mark off."""
    changed = context.workspace.environments.edit(
        arguments.environment, lambda stored: stored.replace(production=arguments.production)
    )
    return summarise(context, changed)


class EditedEnvironment(Model):
    """What its editor drafts. Secrets are not among it: a change to one takes effect at once."""

    name: Text = ""
    production: bool = False
    variables: Entries = ()


def _editable(environment: Environment) -> EditedEnvironment:
    return EditedEnvironment(
        name=environment.name, production=environment.production, variables=environment.variables
    )


def _vet_new_names(before: Entries, after: Entries) -> None:
    for name in {entry.name for entry in after} - {entry.name for entry in before}:
        check_name(name)


@operation(Effect.READS | PERSON_UNMASKED, example={"environment": "Local"})
async def open_environment(context: Context, arguments: NamesEnvironment) -> EditedEnvironment:
    """Reads an environment exactly as its file has it."""
    return _editable(context.workspace.environments.find(arguments.environment))


class SaveEnvironment(NamesEnvironment):
    base: EditedEnvironment
    """As it was when the editing began."""

    draft: EditedEnvironment


def _what_the_save_loses(context: Context, arguments: SaveEnvironment) -> str | None:
    is_cleared = arguments.base.production and not arguments.draft.production
    return _lifting_the_guard(context, arguments.environment) if is_cleared else None


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    consent=_what_the_save_loses,
    example={"environment": "Local", "base": {}, "draft": {"variables": {"currency": "EUR"}}},
)
async def save_environment(context: Context, arguments: SaveEnvironment) -> EditedEnvironment:
    """Saves an edited environment. What others changed meanwhile is merged in, and a clash is refused."""
    environments = context.workspace.environments
    with context.workspace.store.lock():
        stored = environments.find(arguments.environment)
        wanted = combine_or_refuse(arguments.base, arguments.draft, _editable(stored))
        _vet_new_names(stored.variables, wanted.variables)
        if wanted.name != stored.name:
            repoint_suites(context.workspace, stored, environments.rename(stored.id, wanted.name.strip()))
        saved = environments.edit(
            stored.id, lambda file: file.replace(production=wanted.production, variables=wanted.variables)
        )
    return _editable(saved)


class SharedVariables(Model):
    variables: Entries = ()
    """The workspace's."""

    globals: Entries = ()
    """The person's own, for every workspace."""


def _shared(context: Context) -> SharedVariables:
    return SharedVariables(
        variables=context.workspace.manifest().variables, globals=context.session.home.settings.variables
    )


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def open_shared_variables(context: Context, arguments: Arguments) -> SharedVariables:
    """Reads the variables that apply in every environment, exactly as their files have them."""
    return _shared(context)


class SaveSharedVariables(Arguments):
    base: SharedVariables
    draft: SharedVariables


@operation(Effect.WRITES | PERSON_UNMASKED, example={"base": {}, "draft": {"globals": {"locale": "en"}}})
async def save_shared_variables(context: Context, arguments: SaveSharedVariables) -> SharedVariables:
    """Saves the workspace's and the global variables. Only a file with a change in it is written."""
    with context.workspace.store.lock():
        stored = _shared(context)
        wanted = combine_or_refuse(arguments.base, arguments.draft, stored)
        _vet_new_names((*stored.variables, *stored.globals), (*wanted.variables, *wanted.globals))
        if wanted.variables != stored.variables:
            context.workspace.edit_manifest(lambda file: file.replace(variables=wanted.variables))
    if wanted.globals != stored.globals:
        context.session.home.edit_settings(lambda file: file.replace(variables=wanted.globals))
    return _shared(context)
