"""The person's own settings, and the workspace's. None is a tool: a proxy would see what an agent sends."""

from pydantic import ValidationError
from pydantic.alias_generators import to_camel, to_snake

from sendoff.model import exact_json
from sendoff.model.base import Document, Model, Text
from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.model.origins import invalid_proxy, is_proxy_address, with_scheme
from sendoff.model.revisions import combine_or_refuse
from sendoff.model.settings import HttpSettings, Limits, RedactionRules, Theme, UserSettings
from sendoff.model.templates import PLACEHOLDER
from sendoff.model.validation import explain
from sendoff.operations.areas.secrets import Permit, permit
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.disk import with_home

_LISTS = ("ca_files", "client_certificates")
_LIMIT = "limits."


class Settings(Model):
    theme: Theme = "system"
    own: HttpSettings = HttpSettings()
    """For every workspace of this person."""

    limits: Limits = Limits()
    workspace_name: Text = ""
    shared: HttpSettings = HttpSettings()
    """For everybody who has this workspace. They win over a person's own."""

    redact: RedactionRules = RedactionRules()
    allowed_variables: tuple[str, ...] = ()
    allowed_paths: tuple[str, ...] = ()


def _stored(context: Context) -> Settings:
    own, granted = context.session.home.settings, context.session.grants.read()
    manifest = context.workspace.manifest()
    return Settings(
        theme=own.theme,
        own=own.http,
        limits=own.limits,
        workspace_name=manifest.name,
        shared=manifest.settings,
        redact=manifest.redact,
        allowed_variables=tuple(granted.environment_variables),
        allowed_paths=tuple(granted.paths),
    )


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def open_settings(context: Context, arguments: Arguments) -> Settings:
    """Reads the settings exactly as their files have them."""
    return _stored(context)


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_settings(context: Context, arguments: Arguments) -> Settings:
    """Gives the settings, with any credential in them masked."""
    return _without_passphrases(context, _stored(context))


def _without_passphrases(context: Context, settings: Settings) -> Settings:
    """The dispatcher masks texts, and nothing in a passphrase's own text says what it is."""

    def masked(http: HttpSettings) -> HttpSettings:
        if not http.client_certificates:
            return http
        certificates = (
            it.replace(passphrase=context.session.redactor.header("passphrase", it.passphrase))
            for it in http.client_certificates
        )
        return http.replace(client_certificates=tuple(certificates))

    return settings.replace(own=masked(settings.own), shared=masked(settings.shared))


class SaveSettings(Arguments):
    base: Settings
    """As they were when the editing began."""

    draft: Settings


@operation(Effect.WRITES | PERSON_UNMASKED, example={"base": {}, "draft": {"theme": "dark"}})
async def save_settings(context: Context, arguments: SaveSettings) -> Settings:
    """Saves edited settings. What others changed is merged in, and a clash is refused."""
    stored = _stored(context)
    return await _save(context, stored, combine_or_refuse(arguments.base, arguments.draft, stored))


class ChangeSetting(Arguments):
    key: str
    value: str | None = None
    """None goes back to the default. A list is written as JSON."""

    is_shared: bool = False


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"key": "timeout", "value": "10s"})
async def change_setting(context: Context, arguments: ChangeSetting) -> Settings:
    """Sets one connection setting, for this person or for the workspace; or their theme, or a limit."""
    if arguments.key == "theme" or arguments.key.startswith(_LIMIT):
        _change_personal(context, arguments)
        return _without_passphrases(context, _stored(context))

    stored, field = _stored(context), _field_called(HttpSettings, arguments.key)
    change = {field: _value_of(HttpSettings, field, arguments.value)}
    if arguments.is_shared:
        wanted = stored.replace(shared=stored.shared.replace(**change))
    else:
        wanted = stored.replace(own=stored.own.replace(**change))
    return _without_passphrases(context, await _save(context, stored, wanted))


def _change_personal(context: Context, change: ChangeSetting) -> None:
    if change.is_shared:
        message = f"Each person has their own {change.key}, and a workspace has none."
        raise UsageError("invalid_arguments", message, "Leave --shared out.")

    home = context.session.home
    if change.key == "theme":
        theme = _value_of(UserSettings, "theme", change.value)
        home.edit_settings(lambda own: own.replace(theme=theme))
    else:
        field = _field_called(Limits, change.key.removeprefix(_LIMIT))
        limit = {field: _value_of(Limits, field, change.value)}
        home.edit_settings(lambda own: own.replace(limits=own.limits.replace(**limit)))


def _field_called(model: type[Document], key: str) -> str:
    fields = {to_snake(field): field for field in model.model_fields}  # to_snake splits "http2"
    if to_snake(key) not in fields:
        raise NotFoundError("setting", key, map(to_camel, model.model_fields))
    return fields[to_snake(key)]


def _value_of(model: type[Document], field: str, text: str | None) -> object:
    try:
        value = exact_json.loads(text) if text and field in _LISTS else text
        return getattr(model.model_validate({to_camel(field): value}), field)
    except ValidationError as error:
        complaint = explain(error, model, noun="setting")
        raise UsageError("invalid_arguments", complaint.message, complaint.hint) from None
    except ValueError as error:
        raise UsageError(
            "invalid_arguments", f"That list is not JSON: {error}", 'Write ["a", "b"].'
        ) from None


async def _save(context: Context, stored: Settings, wanted: Settings) -> Settings:
    """Only a file with a change in it is written."""
    for before, after in ((stored.own.proxy, wanted.own.proxy), (stored.shared.proxy, wanted.shared.proxy)):
        if (
            after
            and after != before
            and not (PLACEHOLDER.search(after) or is_proxy_address(with_scheme(after)))
        ):
            raise invalid_proxy()
    if wanted.shared != stored.shared:
        _refuse_credentials(context, wanted.shared)

    shared = {"name": wanted.workspace_name, "settings": wanted.shared, "redact": wanted.redact}
    manifest = context.workspace.manifest()
    if changes := {key: value for key, value in shared.items() if value != getattr(manifest, key)}:
        context.workspace.edit_manifest(lambda written: written.replace(**changes))
    if (wanted.theme, wanted.own) != (stored.theme, stored.own):
        context.session.home.edit_settings(lambda own: own.replace(theme=wanted.theme, http=wanted.own))

    await _permit_difference(context, stored, wanted, revoke=True)
    await _permit_difference(context, wanted, stored, revoke=False)
    return _stored(context)


async def _permit_difference(context: Context, more: Settings, fewer: Settings, *, revoke: bool) -> None:
    variables = set(more.allowed_variables) - set(fewer.allowed_variables)
    paths = set(more.allowed_paths) - set(fewer.allowed_paths)
    if variables or paths:
        located = [context.workspace.root / with_home(path) for path in paths]
        await permit.function(context, Permit(variables=list(variables), paths=located, revoke=revoke))


def _refuse_credentials(context: Context, shared: HttpSettings) -> None:
    placeholders = Placeholders(context.session.redactor.names)
    placeholders.settings(shared, "the workspace")
    if placeholders.found:
        raise RefusedError(
            "secret_refused",
            "The workspace's settings are shared, so they cannot hold a password or a passphrase.",
            "Write a secret's {{name}} in its place, or put it in your own settings.",
        )
