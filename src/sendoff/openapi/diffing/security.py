"""How the ways to authenticate for an endpoint changed. A scheme goes by what is sent, not by its name."""

from collections.abc import Iterator

from sendoff.model.exact_json import Json
from sendoff.openapi.diffing.rules import Difference
from sendoff.openapi.loose import mapping, members, text
from sendoff.openapi.model import Definition, Endpoint

_Option = dict[str, frozenset[str]]
"""Credentials that are needed together, each with its scopes."""

_URLS = ("authorizationUrl", "tokenUrl", "deviceAuthorizationUrl", "openIdConnectUrl")


class Security:
    def __init__(self, definition: Definition, endpoint: Endpoint) -> None:
        requirements = definition.security_of(endpoint)
        self.schemes = {name: definition.security_schemes.get(name, {}) for it in requirements for name in it}
        self.options: list[_Option] = [
            {_credential(name, self.schemes[name]): frozenset(scopes) for name, scopes in it.items()}
            for it in requirements
        ] or [{}]

    def admits(self, held: _Option) -> bool:
        return any(all(key in held and it[key] <= held[key] for key in it) for it in self.options)

    @property
    def flows(self) -> dict[tuple[str, str], dict[str, Json]]:
        """By scheme and flow."""
        return {
            (name, flow): mapping(details)
            for name, scheme in self.schemes.items()
            for flow, details in (members(scheme.get("flows")) or {"": scheme}).items()
        }


def of_security(old: Security, new: Security) -> Iterator[Difference]:
    wanted = " or ".join(sorted(map(_text_of, new.options)))
    for option in (it for it in old.options if not new.admits(it)):
        if not option:
            yield Difference("security-added", f"now needs {wanted}", wanted)
        elif scopes := _more_scopes(option, new.options):
            yield Difference("scope-added", f"now also needs the scope {scopes}", scopes)
        else:
            held = _text_of(option)
            yield Difference("security-option-removed", f"no longer takes {held}, but {wanted}", held)

    for option in (it for it in new.options if not old.admits(it)):
        if not option:
            yield Difference("security-removed", "is no longer needed")
        elif scopes := _more_scopes(option, old.options):
            yield Difference("scope-removed", f"no longer needs the scope {scopes}", scopes)
        else:
            yield Difference("security-option-added", f"now takes {_text_of(option)}", _text_of(option))
    yield from _of_flows(old, new)


def _of_flows(old: Security, new: Security) -> Iterator[Difference]:
    flows = new.flows
    for (name, flow), before in old.flows.items():
        if before and name in new.schemes and new.schemes[name].get("type") == old.schemes[name].get("type"):
            if (after := flows.get((name, flow))) is None:
                yield Difference("oauth-flow-removed", f"no longer has the flow {flow}", flow)
                continue
            for key in (it for it in _URLS if before.get(it) and before[it] != after.get(it)):
                url = text(after.get(key))
                yield Difference("oauth-url-changed", f"changed its {key} to {url or 'none'}", f"{key} {url}")


def _more_scopes(held: _Option, options: list[_Option]) -> str:
    """What the nearest option with the same credentials asks beyond those held."""
    lacking = [
        sorted(scope for key in it for scope in it[key] - held[key])
        for it in options
        if it.keys() <= held.keys()
    ]
    fewest: list[str] = min(lacking, key=len, default=[])
    return ", ".join(fewest)


def _credential(name: str, scheme: dict[str, Json]) -> str:
    kind, place, key = (text(scheme.get(it)) for it in ("type", "in", "name"))
    if kind == "apiKey":
        return f"a key in the {place} {key.lower() if place == 'header' else key}"
    return f"{text(scheme.get('scheme')).lower()} auth" if kind == "http" else kind or name


def _text_of(option: _Option) -> str:
    return " and ".join(sorted(option))
