"""Read a JSON Web Token, also one that the caller may use but not see."""

import math
from typing import TYPE_CHECKING

from pydantic import Field

from sendoff.engine.checks.credential_shapes import mask_shapes
from sendoff.engine.surroundings import Surroundings
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder
from sendoff.operations.arguments import Arguments, EnvironmentName
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.safety.guards import refuse_locked_production
from sendoff.safety.names import split_scheme
from sendoff.safety.redaction import Redactor

if TYPE_CHECKING:
    from sendoff.engine.checks.web_token import WebToken


class DecodeJwt(Arguments):
    token: str = Field(description="The token, or one {{variable}} that holds it, which may be a secret.")
    environment: EnvironmentName = None


class DecodedJwt(Model):
    header: dict[str, Json]
    claims: dict[str, Json]
    issued_at: str | None
    not_before: str | None
    expires_at: str | None
    seconds_left: int | None
    expired: bool | None
    signature_verified: bool = False


@operation(
    Effect.READS,
    example={"token": "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJkZW1vIiwiZXhwIjo0MTAyNDQ0ODAwfQ.c2lnbmF0dXJl"},
    usage=Usage(
        title="Decode a JWT",
        when='to see whom a token is for and when it expires, as after a 401. Pass "{{accessToken}}".',
        when_not="to verify a signature; add a jwt check with a key.",
        keywords="json web token bearer claims expiry scope",
    ),
)
async def decode_jwt(context: Context, arguments: DecodeJwt) -> DecodedJwt:
    """Gives a JSON Web Token's header, claims and times. Its signature is neither verified nor returned."""
    token, redactor = _token(context, arguments), context.session.redactor
    left = token.seconds_left()

    def moment(claim: str) -> str | None:
        found = token.moment(claim)
        return found.isoformat() if found else None

    return DecodedJwt(
        header=_masked(token.header, redactor),
        claims=_masked(token.claims, redactor),
        issued_at=moment("iat"),
        not_before=moment("nbf"),
        expires_at=moment("exp"),
        seconds_left=None if left is None else math.floor(left),
        expired=None if left is None else left <= 0,
    )


def _token(context: Context, arguments: DecodeJwt) -> "WebToken":
    from sendoff.engine.checks.web_token import WebToken

    is_variable = has_placeholder(arguments.token)
    token = WebToken.parse(_value_of_variable(context, arguments) if is_variable else arguments.token)
    if token is None:
        hint = "A JWT is three parts with dots between them. An opaque or encrypted token cannot be read."
        raise UsageError("not_a_jwt", "That is not a JSON Web Token.", hint)
    if is_variable and not token.has_signature:
        message = "That token has no signature, so its header and claims would give all of it away."
        raise RefusedError("unsigned_token", message, "A person can read it in the app's response view.")
    return token


def _value_of_variable(context: Context, arguments: DecodeJwt) -> str:
    """One whole value. With text of the caller's around it, any secret could be decoded as a token's part."""
    environment = context.workspace.environment(arguments.environment)
    refuse_locked_production(context.caller, environment)
    renderer = Surroundings(context.session, environment).renderer()

    texts = [piece.text for piece in renderer.pieces(arguments.token.strip()) if piece.text]
    *before, value = texts or [""]
    if split_scheme("".join(before))[1]:
        message = "The token is put together from several parts."
        raise UsageError("invalid_arguments", message, "Give one variable that holds the whole token.")
    return value


def _masked(part: dict[str, Json], redactor: Redactor) -> dict[str, Json]:
    masked = exact_json.loads(redactor.body(exact_json.dumps(part)))
    return dict(exact_json.map_strings(masked, mask_shapes, keys=True))
