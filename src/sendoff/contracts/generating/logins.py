"""The call that gives the token or the cookie which an API's other endpoints are sent with."""

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from sendoff.contracts.generating.bodies import with_value
from sendoff.contracts.generating.words import camel_case, words_about, words_of
from sendoff.formats.openapi.security import NO_AUTH
from sendoff.formats.openapi.values import Given
from sendoff.model import exact_json
from sendoff.model.documents import Auth
from sendoff.model.exact_json import Json
from sendoff.model.flows.steps import HttpStep
from sendoff.model.locations import path_to
from sendoff.model.templates import names_in, placeholder_for
from sendoff.model.tree import Step
from sendoff.openapi.loose import text
from sendoff.openapi.model import Endpoint
from sendoff.openapi.schemas import type_of

if TYPE_CHECKING:
    from sendoff.contracts.generating.sources import Source

_SIGNS = (r" (log ?in|sign ?in|log ?on) ", r" authenticate ", r" (auth|tokens?|sessions?) ")
"""The surest first."""

_OTHER_BUSINESS = re.compile(r" (refresh|revoke|reset|forgot|verify|register|sign ?up|log ?out|sign ?out) ")
_OF_AN_ACCOUNT = re.compile(r"user|e?mail|login|account|pass|pwd|secret|client|key")
_SCHEME = re.compile(r"\b(Bearer|Token(?= [<{\[x]))")
_TOKENS = ("accesstoken", "token", "jwt", "authtoken", "idtoken", "sessiontoken", "bearertoken")
_GRANTS_OF_ONE_CALL = ("password", "client_credentials")
_TOKEN_FORM = {
    "grant_type": "grant",
    "username": "username",
    "password": "password",
    "client_id": "clientId",
    "client_secret": "clientSecret",
    "scope": "scope",
}
"""The fields of RFC 6749, each with the auth's option that has its value."""


class Login(NamedTuple):
    endpoint: Endpoint
    step: HttpStep
    variable: str
    """The one in the auth of the endpoints that need it."""

    body: Json = None
    is_by_cookie: bool = False
    scheme: str = ""
    """A word such as Bearer, which an API key in the Authorization header has to start with."""

    def used_by(self, step: HttpStep) -> HttpStep:
        token = placeholder_for(self.variable)
        if self.is_by_cookie:
            return step.replace(auth=NO_AUTH)
        if self.scheme and step.auth and step.auth.options.get("value") == token:
            return step.replace(auth=step.auth.replace(value=f"{self.scheme} {token}"))
        return step

    def serves(self, request: Step) -> bool:
        return self.variable in _variables_of(request)


def login_among(source: "Source") -> Login | None:
    requests = [source.request(it) for it in source.definition.endpoints]
    auths = {name: it.auth for it in requests for name in _variables_of(it)}
    for variable, _ in Counter(name for it in requests for name in _variables_of(it)).most_common():
        if login := _saved(source, variable) or _described(source, variable, auths[variable]):
            return login
    return _of_oauth2(source, requests)


def _of_oauth2(source: "Source", requests: list[Step]) -> Login | None:
    """It serves no step, since their auth fetches the token. But its own test has to use the real account."""
    auths = (it.auth.options for it in requests if it.auth and it.auth.type == "oauth2")
    by_url = {text(it.get("tokenUrl")): it for it in auths if it.get("grant") in _GRANTS_OF_ONE_CALL}
    for endpoint, request in zip(source.definition.endpoints, requests, strict=True):
        if endpoint.method == "POST" and (options := by_url.get(request.request.url)):
            form = {field: options[name] for field, name in _TOKEN_FORM.items() if options.get(name)}
            step = source.step(endpoint, Given(body=form)).replace(auth=NO_AUTH)
            return Login(endpoint, step, variable="", body=form)
    return None


def _variables_of(request: Step) -> list[str]:
    """Other kinds of auth fetch their own token, or need none."""
    auth = request.auth
    texts = [it.value for it in request.headers if it.enabled and it.name.lower() == "authorization"]
    if auth and auth.type in ("bearer", "apikey"):
        texts.append(exact_json.text_of(auth.options.get("token") or auth.options.get("value") or ""))
    return [name for it in texts for name in names_in(it)]


def _saved(source: "Source", variable: str) -> Login | None:
    """Someone has set it up already, with the variables that they keep their account in."""
    for endpoint in source.definition.endpoints:
        if (saved := source.saved(endpoint)) and not _OTHER_BUSINESS.search(words_about(endpoint)):
            node, request = saved[0], saved[1].request
            sets = re.search(rf"""\.set\w*\(\s*["'`]{re.escape(variable)}["'`]""", request.test_script)
            if variable in request.extract or sets:
                checks = source.step(endpoint, Given()).assertions
                own = tuple(
                    it for it in checks if it.type not in {saved.type for saved in request.assertions}
                )
                return Login(endpoint, source.naming(node).replace(assertions=own), variable)
    return None


def _described(source: "Source", variable: str, auth: Auth | None) -> Login | None:
    candidates = [
        endpoint
        for sign in _SIGNS
        for endpoint in source.definition.endpoints
        if endpoint.method == "POST" and "{" not in endpoint.path
        if re.search(sign, words_about(endpoint)) and not _OTHER_BUSINESS.search(words_about(endpoint))
    ]
    is_by_cookie = bool(auth and auth.options.get("in") == "cookie")
    for endpoint in candidates:
        token, body = _token_in(source, endpoint), _account(source, endpoint)
        has_password = re.search("pass|pwd|secret", exact_json.dumps(body).lower())
        has_own_auth = (own := source.request(endpoint).auth) and own.type == "basic"
        if (token or is_by_cookie) and (has_password or has_own_auth):
            step = source.step(endpoint, Given(body=body))
            step = step.replace(extract={} if is_by_cookie else {variable: token})
            step = step if has_own_auth else step.replace(auth=NO_AUTH)
            return Login(endpoint, step, variable, body, is_by_cookie, _scheme_of(source))
    return None


def _scheme_of(source: "Source") -> str:
    """OpenAPI 2.0 has no bearer scheme, so its documents describe one in words."""
    schemes = source.definition.security_schemes.values()
    abouts = (
        text(it.get("description")) for it in schemes if text(it.get("name")).lower() == "authorization"
    )
    return next((found[1] for about in abouts if (found := _SCHEME.search(about))), "")


def _token_in(source: "Source", endpoint: Endpoint) -> str:
    fields = reversed(list(source.shapes.fields(source.shapes.answer(endpoint))))
    named = {"".join(words_of(it.name)): it for it in fields if type_of(it.schema) != "object"}
    return next((path_to(named[name].keys) for name in _TOKENS if name in named), "")


def _account(source: "Source", endpoint: Endpoint) -> Json:
    """Its body, with a variable for each field that says who is logging in."""
    body = source.body(endpoint)
    for field in source.shapes.fields(source.shapes.body(endpoint)):
        is_wanted = field.is_required or re.fullmatch("user_?name|email|password", field.name.lower())
        is_of_account = _OF_AN_ACCOUNT.search(field.name.lower()) and type_of(field.schema) == "string"
        if is_wanted and is_of_account and (name := source.stand_in(words_of(field.name))):
            body = with_value(body, field.keys, placeholder_for(camel_case(name)))
    return body
