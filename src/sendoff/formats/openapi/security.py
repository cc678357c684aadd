"""Security schemes as auth. A document has no credentials, so each becomes an empty variable to fill."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sendoff.formats.imported import Wanted, note_about
from sendoff.model.documents import Auth
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal, placeholder_for
from sendoff.openapi.loose import mapping, text
from sendoff.openapi.model import Definition, Endpoint, Parameter, Requirement
from sendoff.safety.placeholders import WORD
from sendoff.workspace.naming import distinct

NO_AUTH = Auth(type="none")

_GRANTS = {
    "clientCredentials": "client_credentials",
    "authorizationCode": "authorization_code",
    "password": "password",
    "deviceAuthorization": "device_code",
}
_ADDRESSES = {
    "tokenUrl": "tokenUrl",
    "authorizationUrl": "authUrl",
    "deviceAuthorizationUrl": "deviceUrl",
    "refreshUrl": "refreshUrl",
}


@dataclass
class Credentials:
    auth: Auth | None = None
    """None if nothing is needed."""

    extras: dict[str, list[Entry]] = field(default_factory=dict)
    """API keys that are needed as well, by their place: a request has only one auth."""

    keys: set[tuple[str, str]] = field(default_factory=set)
    """The place and the name, in lower case, of each API key."""

    def supply(self, parameter: Parameter) -> bool:
        """Many documents list the key as a parameter too, whose made-up value would take its place."""
        return (parameter.place, parameter.name.lower()) in self.keys


class Security:
    def __init__(self, definition: Definition, api_name: str, located: Callable[[str], str]) -> None:
        """`located` gives the template for a URL of the document's, which may be relative to its server."""
        self.variables: dict[str, str] = {}
        self.wanted: list[Wanted] = []
        self._definition = definition
        self._located = located
        self._prefix = next(iter(WORD.findall(api_name)), "api").lower()
        self._unsupported: list[str] = []
        self._needing_a_token: list[str] = []
        self._names: dict[tuple[str, str], str] = {}
        self.shared = self._meeting(definition.security)

    def of(self, endpoint: Endpoint) -> Credentials:
        """With no auth where the collection's is the right one."""
        own = self.shared if endpoint.security is None else self._meeting(endpoint.security)
        return replace(own, auth=None if own.auth == self.shared.auth else own.auth or NO_AUTH)

    def notes(self) -> list[str]:
        return [
            *note_about(
                "Sendoff has no auth for these schemes, so their requests send none", self._unsupported
            ),
            *note_about(
                "Sendoff cannot fetch a token for these schemes, so it sends one that you supply",
                self._needing_a_token,
            ),
        ]

    def _meeting(self, alternatives: tuple[Requirement, ...]) -> Credentials:
        """The first alternative that asks for something, and that can be met in full."""
        offered = [requirement for requirement in alternatives if requirement]
        possible = (requirement for requirement in offered if all(map(self._is_supported, requirement)))
        chosen = next(possible, offered[0] if offered else {})

        found = Credentials(NO_AUTH if chosen else None)
        auths = []
        for name, scopes in chosen.items():
            if self._is_supported(name):
                auths.append((name, self._auth(name, scopes)))
            else:
                self._unsupported.append(name)

        for name, auth in sorted(auths, key=lambda named: named[1].type == "apikey"):
            if auth.type == "apikey":
                found.keys.add((auth.options.get("in", "header"), auth.options["name"].lower()))
            if found.auth == NO_AUTH:
                found.auth = auth
            elif auth.type == "apikey":
                entry = Entry(name=auth.options["name"], value=auth.options["value"])
                found.extras.setdefault(auth.options.get("in", "header"), []).append(entry)
            else:
                self._unsupported.append(f"{name} together with another")
        return found

    def _is_supported(self, name: str) -> bool:
        scheme = self._definition.security_schemes.get(name, {})
        if scheme.get("type") == "http":
            return text(scheme.get("scheme")).lower() in ("basic", "bearer", "digest", "ntlm")
        return scheme.get("type") in ("oauth2", "openIdConnect") or (
            scheme.get("type") == "apiKey" and bool(scheme.get("name"))
        )

    def _auth(self, name: str, scopes: list[str]) -> Auth:
        scheme = self._definition.security_schemes[name]
        options: dict[str, Json]
        match scheme["type"], text(scheme.get("scheme")).lower():
            case "apiKey", _:
                place = {"in": scheme["in"]} if scheme.get("in") in ("query", "cookie") else {}
                key = self._secret(name, "ApiKey")
                options = {"type": "apikey", "name": literal(text(scheme["name"])), "value": key, **place}
            case "http", "bearer":
                options = {"type": "bearer", "token": self._secret(name, "Token")}
            case "http", kind:
                options = {"type": kind, **self._login(name)}
            case _:
                options = self._oauth2(name, mapping(scheme.get("flows")), scopes)
        return Auth.model_validate(options)

    def _oauth2(self, name: str, flows: dict[str, Json], scopes: list[str]) -> dict[str, Json]:
        """No token can be fetched by the implicit flow."""
        usable = (kind for kind in _GRANTS if mapping(flows.get(kind)).get("tokenUrl"))
        kind = next(usable, None)
        if kind is None:
            self._needing_a_token.append(name)
            return {"type": "bearer", "token": self._secret(name, "Token")}

        flow = flows[kind]
        options = {"type": "oauth2", "grant": _GRANTS[kind]}
        options |= {
            ours: self._located(text(flow[theirs])) for theirs, ours in _ADDRESSES.items() if flow.get(theirs)
        }
        options["clientId"] = self._variable(name, "ClientId")
        if kind == "password":  # its client seldom has a secret, and one without a value stops every send
            options |= self._login(name)
        else:
            options["clientSecret"] = self._secret(name, "ClientSecret")
        return options | ({"scope": literal(" ".join(scopes))} if scopes else {})

    def _login(self, scheme: str) -> dict[str, str]:
        return {"username": self._variable(scheme, "Username"), "password": self._secret(scheme, "Password")}

    def _secret(self, scheme: str, role: str) -> str:
        is_new = (scheme, role) not in self._names
        placeholder = self._variable(scheme, role)
        if is_new:
            self.wanted.append(Wanted(self._names[scheme, role], f'the security scheme "{scheme}"'))
        return placeholder

    def _variable(self, scheme: str, role: str) -> str:
        """Named after the API, so that the secret of one is not taken for another's."""
        if (scheme, role) not in self._names:
            short = self._prefix + role
            long = self._prefix + "".join(word.capitalize() for word in WORD.findall(scheme)) + role
            self._names[scheme, role] = name = (
                distinct(long, self.variables, "") if short in self.variables else short
            )
            self.variables[name] = ""
        return placeholder_for(self._names[scheme, role])
