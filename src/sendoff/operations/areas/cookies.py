"""The cookie jars. Cookies are secrets, so none of this is a tool."""

from pydantic import SecretStr

from sendoff.engine.auth.jars import scope_of
from sendoff.engine.auth.providers import chosen_identity, senders_of
from sendoff.engine.cookie_management import cookies_in, fields_of, put_cookie
from sendoff.model.base import Model
from sendoff.model.cookies import CookieFields
from sendoff.model.documents import Manifest
from sendoff.model.errors import NotFoundError
from sendoff.operations.areas.variables import InEnvironment
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation


def _senders_with_jars(manifest: Manifest) -> list[str]:
    return [
        f"{provider}/{sender}"
        for provider in manifest.auth_providers
        for sender in list(senders_of(manifest, provider))[1:]
    ]


class InJar(InEnvironment):
    sender: str = ""
    """One that has a jar of its own, such as `shop/viewer`. By default, the environment's jar."""

    def scope(self, context: Context) -> str:
        manifest = context.workspace.manifest()
        identity = chosen_identity(manifest, self.sender)
        if self.sender and identity is None:
            raise NotFoundError("sender", self.sender, _senders_with_jars(manifest))
        return scope_of(identity, manifest, context.workspace.environment(self.environment))


class KeptCookie(CookieFields):
    key: str
    value: str | None
    """None unless it was asked for."""


class JarContents(Model):
    cookies: list[KeptCookie]
    senders: list[str]
    """Those that have jars of their own."""

    is_volatile: bool
    """Whether, for want of a keyring, cookies will be gone when this process ends."""


def _contents(context: Context, jar: InJar, *, with_values: bool = False) -> JarContents:
    cookies = [
        KeptCookie(**dict(fields_of(cookie)), key=key, value=(cookie.value or "") if with_values else None)
        for key, cookie in cookies_in(context.session, jar.scope(context)).items()
    ]
    senders = _senders_with_jars(context.workspace.manifest())
    return JarContents(cookies=cookies, senders=senders, is_volatile=context.session.cookies.is_volatile)


class ListCookies(InJar):
    with_values: bool = False


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def list_cookies(context: Context, arguments: ListCookies) -> JarContents:
    """Gives a jar's cookies by domain, and their values only when asked."""
    return _contents(context, arguments, with_values=arguments.with_values)


class SetCookie(InJar):
    cookie: CookieFields
    value: SecretStr
    replaces: str = ""
    """The key of the cookie that is being edited."""


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"cookie": {"name": "theme", "domain": "localhost"}, "value": "dark"},
)
async def set_cookie(context: Context, arguments: SetCookie) -> JarContents:
    """Adds a cookie, or changes one."""
    scope = arguments.scope(context)
    replaced = cookies_in(context.session, scope).get(arguments.replaces)
    put_cookie(context.session, scope, arguments.cookie, arguments.value.get_secret_value(), replaced)
    return _contents(context, arguments)


class DeleteCookies(InJar):
    """Each that is given narrows the choice. With none, the jar is emptied."""

    keys: list[str] | None = None
    name: str = ""
    domain: str = ""


class DeletedCookies(Model):
    deleted: int


@operation(Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY, example={})
async def delete_cookies(context: Context, arguments: DeleteCookies) -> DeletedCookies:
    """Deletes some of a jar's cookies, or all."""
    scope = arguments.scope(context)
    present = cookies_in(context.session, scope)
    chosen = {
        key: fields_of(present[key]) for key in present if arguments.keys is None or key in arguments.keys
    }
    for field, wanted in (("domain", arguments.domain.lower()), ("name", arguments.name)):
        known = {key: getattr(cookie, field) for key, cookie in chosen.items()}
        if wanted and wanted not in known.values():
            raise NotFoundError(f"cookie {field}", wanted, set(known.values()))
        chosen = {key: cookie for key, cookie in chosen.items() if wanted in ("", known[key])}

    context.session.cookies.write(dict.fromkeys(chosen), scope)
    return DeletedCookies(deleted=len(chosen))
