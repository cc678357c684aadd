"""The capture proxy: starting and stopping it, and its certificate authority."""

from typing import Literal

from pydantic import Field

from sendoff.capture.child import find_mitmdump, missing
from sendoff.capture.presence import Presence
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.capture import USUAL_PORT, Running
from sendoff.model.errors import UsageError
from sendoff.operations.arguments import Arguments, Confirmable
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.traffic_arguments import store_of


class CaptureState(Model):
    proxy: Running | None
    """Absent while none is running."""

    exchanges: int
    note: str | None = None


def state_of(context: Context) -> CaptureState:
    running, note = Presence(context.session).running(), None
    if running is None and find_mitmdump() is None:
        note = f"{missing()} {missing().problem.hint}"
    elif running and not running.decrypts_https:
        note = (
            "HTTPS passes through undecrypted. Only a person can change that, with `sendoff capture --https`."
        )
    return CaptureState(proxy=running, exchanges=store_of(context).count(), note=note)


class Controls(Arguments):
    action: Literal["status", "start", "stop"] = Field(default="status", description="What to do.")
    port: int = Field(default=0, ge=0, le=65_535, description="For start. By default a free one.")


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Capture a program's traffic",
        when="to see what another program sends and gets: start, run it with proxy.variables set, then use "
        "debugger_exchanges.",
        when_not="for what Sendoff itself sent; use history_list.",
        keywords="http debugger proxy sniff intercept record watch mitmproxy network start stop",
    ),
    example={"action": "status"},
)
async def debugger_capture(context: Context, arguments: Controls) -> CaptureState:
    """Starts or stops the workspace's proxy on loopback, or says whether it runs, in whichever process. One
    that you start ends with this server, and does not decrypt HTTPS.
    """
    presence = Presence(context.session)
    if arguments.action == "start" and presence.running() is None:
        await context.caller.clear(Writing(action="start a proxy that captures programs' traffic"))
        await _start(context, arguments.port, decrypts_https=False)
    elif arguments.action == "stop" and presence.running():
        await context.caller.clear(Writing(action="stop the capture proxy"))
        await presence.stop()
    return state_of(context)


async def _start(context: Context, port: int, *, decrypts_https: bool) -> None:
    from sendoff.capture.proxy import Choices
    from sendoff.operations import capturing

    await capturing.start(context.session, context.caller, Choices(port, decrypts_https))


class SwitchCapture(Arguments):
    is_on: bool
    port: int = Field(default=USUAL_PORT, ge=0, le=65_535)
    decrypts_https: bool = False


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"is_on": False})
async def switch_capture(context: Context, arguments: SwitchCapture) -> CaptureState:
    """As `debugger_capture`, with the choice that only a person has."""
    if arguments.is_on:
        await _start(context, arguments.port, decrypts_https=arguments.decrypts_https)
    else:
        await Presence(context.session).stop()
    return state_of(context)


class AuthorityShown(Model):
    file: str
    sha256: str
    not_after: str
    installing: dict[str, str]
    """By system or program, what makes it trust the authority."""


class NamesAuthority(Confirmable):
    renew: bool = False


def _authority_lost(context: Context, arguments: NamesAuthority) -> str | None:
    return (
        "replace the certificate authority, which then has to be installed again" if arguments.renew else None
    )


@operation(Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY, consent=_authority_lost, example={})
async def capture_authority(context: Context, arguments: NamesAuthority) -> AuthorityShown:
    """Gives the certificate with which HTTPS is decrypted, and how to install it. It is made on first use."""
    from sendoff.capture.authority import Authority

    authority = Authority(context.session.home)
    if arguments.renew:
        if Presence(context.session).running():
            raise UsageError("already_running", "A capture is using it.", "Stop that first.")
        authority.discard()
    return AuthorityShown(
        file=str(authority.certificate_file),
        sha256=authority.fingerprint(),
        not_after=authority.certificate().not_valid_after_utc.date().isoformat(),
        installing=authority.ways_to_install(),
    )
