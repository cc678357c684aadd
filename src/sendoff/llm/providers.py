"""Setting providers up, and seeing how they stand. Only a person changes any of it."""

from typing import TypeVar

from sendoff.engine.session import Session
from sendoff.llm import keys
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.llm.setup import PRESETS, AiSettings, Dialect, Provider, ProviderStatus, Setup
from sendoff.model.validation import refusing_invalid

M = TypeVar("M", Provider, AiSettings)


def current_setup(session: Session) -> Setup:
    settings = session.home.settings.ai
    statuses = [_status(session, name, provider) for name, provider in settings.providers.items()]
    return Setup(**{**dict(settings), "providers": statuses})


def add_provider(session: Session, name: str, api: Dialect | None, url: str, model: str, key: str) -> None:
    """One of that name is changed. The first `model` that is given becomes the default."""
    name, settings = name.strip().lower(), session.home.settings.ai
    known = settings.providers.get(name) or PRESETS.get(name)
    if not (known or url):
        hint = f"Give its URL, or choose one of {', '.join(PRESETS)}."
        raise UsageError("invalid_arguments", f'The address of "{name}" is not known.', hint)

    written = {"api": api or (known.api if known else "openai"), "url": url or (known and known.url)}
    changes: dict[str, Json] = {"providers": {**settings.providers, name: _validated(Provider, written)}}
    if model.strip() and not settings.is_set_up:
        changes["model"] = f"{name}/{model.strip().removeprefix(f'{name}/')}"
    changed = _changed(settings, changes)
    if key.strip():
        keys.save_key(session.keychain, name, changed.providers[name], key)
    change_settings(session, changes)


def remove_provider(session: Session, name: str) -> None:
    """With its key, and as the default."""
    settings, name = session.home.settings.ai, name.strip().lower()
    keys.delete_key(session.keychain, name, _provider(settings, name))
    others = {known: provider for known, provider in settings.providers.items() if known != name}
    defaults = (
        field for field in ("model", "small_model") if getattr(settings, field).startswith(f"{name}/")
    )
    change_settings(session, {"providers": others, **dict.fromkeys(defaults, "")})


def set_key(session: Session, name: str, key: str) -> None:
    """An empty one deletes it."""
    name = name.strip().lower()
    provider = _provider(session.home.settings.ai, name)
    if key.strip():
        keys.save_key(session.keychain, name, provider, key)
    else:
        keys.delete_key(session.keychain, name, provider)


def change_settings(session: Session, changes: dict[str, Json]) -> None:
    session.home.edit_settings(lambda own: own.replace(ai=_changed(own.ai, changes)))


def _changed(settings: AiSettings, changes: dict[str, Json]) -> AiSettings:
    changed = _validated(AiSettings, dict(settings) | changes)

    # A name without its provider is one of the provider that was the default until now.
    sole = next(iter(changed.providers)) if len(changed.providers) == 1 else ""
    choosing = changed.replace(model=settings.model or f"{sole}/")
    named = {field: changes[field] for field in ("model", "small_model") if changes.get(field)}
    return changed.replace(**{field: choosing.choose(name).name for field, name in named.items()})


def _validated(model: type[M], written: dict[str, Json]) -> M:
    with refusing_invalid(model):
        return model.model_validate(written)


def _provider(settings: AiSettings, name: str) -> Provider:
    if name not in settings.providers:
        raise NotFoundError("provider", name, settings.providers, "Add one with `sendoff model add`.")
    return settings.providers[name]


def _status(session: Session, name: str, provider: Provider) -> ProviderStatus:
    key = keys.find_key(session.keychain, name, provider)
    return ProviderStatus(
        name=name,
        api=provider.api,
        url=provider.url,
        key_from=key.source if key else None,
        lacks_key=not key and bool(keys.usual_variable(provider)),
    )
