"""Secrets and permissions. None of these is a tool: only a person can use them."""

import asyncio
from pathlib import Path

from pydantic import SecretStr

from sendoff.engine import secret_management
from sendoff.engine.binding import bind_saved_secrets
from sendoff.engine.secret_management import SecretStatus
from sendoff.engine.surroundings import ENV_PREFIX
from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.entries import Entries, values_of
from sendoff.model.errors import NotFoundError, Problem, RefusedError
from sendoff.operations.areas.variables import InEnvironment
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation
from sendoff.safety.secrets import MODEL_KEY_PREFIX, variables_for

_GRANTS = Effect.WRITES | Effect.PERSON_ONLY


class NamesSecret(Arguments):
    name: str
    environment: str | None = None


class SecretList(Model):
    secrets: list[SecretStatus]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_secrets(context: Context, arguments: Arguments) -> SecretList:
    """Gives each secret's name, where its value comes from, and where it may go. Never the value."""
    return SecretList(secrets=secret_management.list_secrets(context.session))


class OwnSecret(Model):
    status: SecretStatus
    variable: str
    """The environment variable that would supply it, ahead of any other source."""


class OwnSecrets(Model):
    secrets: list[OwnSecret]
    keyring_problem: Problem | None


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def describe_secrets(context: Context, arguments: InEnvironment) -> OwnSecrets:
    """Gives the secrets of one environment, or of the workspace, and whether a keyring could keep one."""
    session, owner = context.session, context.workspace.environment(arguments.environment)
    trouble = await asyncio.to_thread(session.keychain.trouble)  # a locked keyring waits for a person
    secrets = [
        OwnSecret(
            status=secret_management.status_of(session, name, owner), variable=variables_for(name, owner)[0]
        )
        for name in (owner or context.workspace.manifest()).secrets
    ]
    return OwnSecrets(secrets=secrets, keyring_problem=trouble.problem if trouble else None)


class SetSecret(NamesSecret):
    value: SecretStr
    variables: Entries | None = None
    """The environment's as they stand in its editor, saved or not."""


def _as_edited(context: Context, environment: str | None, variables: Entries | None) -> Environment | None:
    owner = context.workspace.environment(environment)
    return owner.replace(variables=variables) if owner and variables is not None else owner


@operation(_GRANTS, example={"name": "apiKey", "value": "an example value"})
async def set_secret(context: Context, arguments: SetSecret) -> SecretList:
    """Saves a secret in the keyring, and binds it to the origins that the workspace names for it now."""
    session, owner = context.session, _as_edited(context, arguments.environment, arguments.variables)
    secret_management.save_secrets(session, {arguments.name: arguments.value.get_secret_value()}, owner)
    return SecretList(secrets=[secret_management.status_of(session, arguments.name, owner)])


class VariablesBeingEdited(InEnvironment):
    variables: Entries


class CredentialNames(Model):
    names: list[str]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"variables": {"apiKey": "an example value"}})
async def find_plain_credentials(context: Context, arguments: VariablesBeingEdited) -> CredentialNames:
    """Says which of these variables hold what looks like a credential."""
    values = values_of(arguments.variables)
    return CredentialNames(
        names=[
            name for name in values if secret_management.is_credential(context.session, name, values[name])
        ]
    )


class ProtectVariables(VariablesBeingEdited):
    names: list[str]


@operation(_GRANTS, example={"variables": {"apiKey": "an example value"}, "names": ["apiKey"]})
async def protect_variables(context: Context, arguments: ProtectVariables) -> SecretList:
    """Makes secrets of the named variables, and takes them out of the file."""
    session, owner = context.session, _as_edited(context, arguments.environment, arguments.variables)
    values = values_of(arguments.variables)
    for name in arguments.names:
        if name not in values:
            raise NotFoundError("variable", name, values)
    secret_management.move_to_keyring(session, {name: values[name] for name in arguments.names}, owner)
    return SecretList(secrets=[secret_management.status_of(session, name, owner) for name in arguments.names])


class AllowSecret(NamesSecret):
    origins: list[str]


@operation(_GRANTS, example={"name": "password", "origins": ["localhost:*"]})
async def allow_secret(context: Context, arguments: AllowSecret) -> SecretList:
    """Lets a secret go to more origins."""
    owner = context.workspace.environment(arguments.environment)
    status = secret_management.allow_origins(context.session, arguments.name, owner, arguments.origins)
    return SecretList(secrets=[status])


@operation(_GRANTS, example={"name": "password", "origins": []})
async def disallow_secret(context: Context, arguments: AllowSecret) -> SecretList:
    """Takes origins off a secret's list."""
    owner = context.workspace.environment(arguments.environment)
    status = secret_management.disallow_origins(context.session, arguments.name, owner, arguments.origins)
    return SecretList(secrets=[status])


@operation(_GRANTS | Effect.DESTROYS, example={"name": "password"})
async def remove_secret(context: Context, arguments: NamesSecret) -> SecretList:
    """Deletes a secret's value, its name in the file, and its origins."""
    owner = context.workspace.environment(arguments.environment)
    context.session.keychain.refuse_if_out_of_reach()
    secret_management.remove_secret(context.session, arguments.name, owner)
    return SecretList(secrets=secret_management.list_secrets(context.session))


class Permit(Arguments):
    variables: list[str] = []
    paths: list[Path] = []
    revoke: bool = False


class Permissions(Model):
    variables: list[str]
    paths: list[str]


@operation(_GRANTS, example={"variables": ["BUILD_NUMBER"]})
async def permit(context: Context, arguments: Permit) -> Permissions:
    """Lets this workspace read environment variables as {{$env.NAME}}, or files outside it; or stops that."""
    keys = [name for name in arguments.variables if name.upper().startswith(MODEL_KEY_PREFIX)]
    if keys and not arguments.revoke:
        message = f"{keys[0]} is a model's key, which no workspace may read."
        raise RefusedError(
            "model_key", message, "To call that provider with a request, save a secret for it."
        )
    paths = [str(path.resolve()) for path in arguments.paths]

    def changed(present: list[str], given: list[str]) -> list[str]:
        return sorted(set(present) - set(given) if arguments.revoke else {*present, *given})

    grants = context.session.grants
    grants.edit(
        lambda granted: granted.replace(
            environment_variables=changed(granted.environment_variables, arguments.variables),
            paths=changed(granted.paths, paths),
        )
    )
    if arguments.variables and not arguments.revoke:
        bind_saved_secrets(context.session, [ENV_PREFIX + name for name in arguments.variables], owner=None)
    return Permissions(variables=grants.read().environment_variables, paths=grants.read().paths)
