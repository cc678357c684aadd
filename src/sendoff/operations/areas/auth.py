"""Auth providers, their senders, and logging in."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from sendoff.engine.auth import accounts
from sendoff.engine.auth.accounts import Login, SenderStatus
from sendoff.engine.auth.forms import AuthField as AuthField  # for the window
from sendoff.engine.auth.forms import AuthType, describe_auth_types
from sendoff.engine.auth.held import HeldToken
from sendoff.engine.auth.held import TokenStatus as TokenStatus  # for the window
from sendoff.engine.auth.interactive import Invitation
from sendoff.engine.auth.providers import provider_step
from sendoff.engine.auth.source import TOKEN_TYPES as TOKEN_TYPES  # for the window
from sendoff.engine.options import SendOptions
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText, Arguments, EnvironmentName, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.inheritance import step_of_draft
from sendoff.operations.paging import Page


class ListAuthProviders(Paged):
    environment: EnvironmentName = None


class ProviderSummary(Model):
    name: str
    description: str
    type: str
    senders: list[str]
    usable: bool
    """Whether any of its senders is."""

    reason: str | None = None


@operation(
    Effect.READS,
    usage=Usage(
        title="List auth providers",
        when='you need a request to authenticate: give it the auth {"type": "provider", "name": …}.',
        when_not="to learn which identities work; use list_senders.",
        keywords="authentication oauth login credentials identity",
    ),
    example={},
)
async def list_auth_providers(context: Context, arguments: ListAuthProviders) -> Page[ProviderSummary]:
    """Gives the workspace's auth providers, each with its type, its senders, and whether it is usable."""
    environment = context.workspace.environment(arguments.environment)
    statuses = accounts.sender_statuses(context.session, context.caller, environment)

    summaries = []
    for name, provider in context.workspace.manifest().auth_providers.items():
        senders = [status for status in statuses if status.provider == name]
        usable = any(sender.usable for sender in senders)
        summaries.append(
            ProviderSummary(
                name=name,
                description=provider.description,
                type=provider.auth.type,
                senders=[sender.name for sender in senders],
                usable=usable,
                reason=None if usable else senders[0].reason,
            )
        )
    return Page[ProviderSummary](items=summaries)


class ListSenders(ListAuthProviders):
    provider: AnyText = Field(default="", description="Only this auth provider's senders.")


@operation(
    Effect.READS,
    usage=Usage(
        title="List senders",
        when="you want to send a request as several identities, such as admin and viewer, and compare.",
        when_not="to get a token or a password. Those are filled in for you, and never shown.",
        keywords="identities users roles accounts authentication permission access as who impersonate",
    ),
    example={},
)
async def list_senders(context: Context, arguments: ListSenders) -> Page[SenderStatus]:
    """Gives the identities that a request can be sent as, and the reason when one is not usable."""
    environment = context.workspace.environment(arguments.environment)
    statuses = accounts.sender_statuses(context.session, context.caller, environment, arguments.provider)
    return Page[SenderStatus](items=statuses)


class AuthTypes(Model):
    types: list[AuthType]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_auth_types(context: Context, arguments: Arguments) -> AuthTypes:
    """Describes the fields of every auth type."""
    return AuthTypes(types=describe_auth_types())


class NamesSender(Arguments):
    provider: str = ""
    sender: str = ""
    environment: str | None = None


class NamesAuth(NamesSender):
    """Names a provider, a saved request, or a draft with the place that it inherits from."""

    collection: str = ""
    request: str = ""
    draft: Request | Folder | None = None
    ref: Ref | None = None

    def step(self, context: Context) -> Step:
        if [bool(self.provider), bool(self.request), bool(self.draft)].count(True) != 1:
            hint = "`sendoff auth list` shows the providers."
            raise UsageError("invalid_arguments", "Name either an auth provider or a request.", hint)

        collections = context.workspace.collections
        if self.draft:
            return step_of_draft(collections, self.ref, self.draft)
        if self.request:
            return collections.step(collections.find_request(self.collection, self.request))
        return provider_step(self.provider)


class LogIn(NamesAuth):
    allow_production: bool = False
    opens_browser: bool = True
    invite: Callable[[Invitation], Any] = lambda invitation: None
    """Is told, on the engine's thread, where the person has to go."""


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"collection": "Shop", "request": "Health"})
async def log_in(context: Context, arguments: LogIn) -> Login:
    """Fetches a new token, in the browser or by a device code where the auth asks for that."""
    environment = context.workspace.environment(arguments.environment)
    options = SendOptions(environment, arguments.allow_production, sender=arguments.sender)
    return await accounts.log_in(
        context.session,
        context.caller,
        options,
        arguments.step(context),
        arguments.invite,
        opens_browser=arguments.opens_browser,
    )


class Logout(Model):
    forgotten: int


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={})
async def log_out(context: Context, arguments: NamesSender) -> Logout:
    """Forgets the tokens of a sender, a provider, or the whole environment."""
    environment = context.workspace.environment(arguments.environment)
    return Logout(
        forgotten=accounts.log_out(context.session, environment, arguments.provider, arguments.sender)
    )


def _held_token(context: Context, arguments: NamesAuth) -> HeldToken:
    options = SendOptions(context.workspace.environment(arguments.environment), sender=arguments.sender)
    return HeldToken(context.session, context.caller, options, arguments.step(context))


@operation(Effect.READS | Effect.PERSON_ONLY, example={"collection": "Shop", "request": "Health"})
async def get_token_status(context: Context, arguments: NamesAuth) -> TokenStatus:
    """Says whether an auth holds a token that it fetched, and until when. Never the token."""
    return _held_token(context, arguments).status()


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"collection": "Shop", "request": "Health"})
async def forget_token(context: Context, arguments: NamesAuth) -> Logout:
    """Forgets the token of one auth, and leaves the others."""
    return Logout(forgotten=_held_token(context, arguments).forget())
