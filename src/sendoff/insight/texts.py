"""The one walk over the texts of a document, for reading them and for changing them.

It follows the models' own fields, so a new field is walked as a template until `_KEYS` says otherwise.
"""

from collections.abc import Callable, Collection
from typing import Any, Literal, NamedTuple, TypeVar

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.documents import Auth, Check, Pluggable
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.exact_json import Location
from sendoff.model.flows.files import Defaults, Exposure, Flow, FlowInput, Webhook
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.steps import AssertStep, Until
from sendoff.model.monitors import Monitor

D = TypeVar("D", bound=Model)

Role = Literal[
    "template", "script", "condition", "prose", "selector", "pointer", "definition", "secret", "extraction"
]  # fmt: skip
"""A selector finds something in a response, and a pointer among a flow's variables. Each of the last three is
the name of a variable.
"""

Part = Literal[
    "name", "url", "params", "headers", "body", "auth", "scripts", "checks", "variables", "docs", "settings"
]


class Text(NamedTuple):
    value: str
    path: Location
    role: Role
    part: Part
    noun: str
    """What a person calls the field, such as `header`."""

    label: str = ""
    """The name that it stands under, such as the header's."""

    is_enabled: bool = True
    holds_credential: bool = False
    """Whether its place says so, whatever its label."""

    step: str = ""
    """The key of the step that it is in."""

    @property
    def field(self) -> str:
        return f"{self.noun} {self.label}".strip()

    @property
    def is_variable_value(self) -> bool:
        return self.part == "variables" and self.role == "template"


Visit = Callable[[Text], str]

_KEYS: dict[str, tuple[Part, Role, str] | None] = {
    "url": ("url", "template", "URL"),
    "path_params": ("params", "template", "path variable"),
    "params": ("params", "template", "parameter"),
    "headers": ("headers", "template", "header"),
    "cookies": ("headers", "template", "cookie"),
    "auth": ("auth", "template", "auth"),
    "auth_providers": ("auth", "template", "auth provider"),
    "body": ("body", "template", "body"),
    "json_body": ("body", "template", "body"),
    "assertions": ("checks", "template", "check"),
    "extract": ("checks", "selector", "extract"),
    "vars": ("variables", "template", "variable"),
    "variables": ("variables", "template", "variable"),
    "secrets": ("variables", "secret", "secret"),
    "pre_request_script": ("scripts", "script", "pre-request script"),
    "test_script": ("scripts", "script", "test script"),
    "description": ("docs", "prose", "docs"),
    "docs": ("docs", "prose", "docs"),
    "examples": ("docs", "prose", "saved example"),
    "settings": ("settings", "template", "setting"),
    **dict.fromkeys(("format", "id", "name", "order", "method", "redact")),
    # Those that only other protocols have.
    "server": ("url", "template", "server"),
    "query_variables": ("body", "template", "GraphQL variable"),
    "subscription_endpoint": ("url", "template", "subscription endpoint"),
    **dict.fromkeys(("schema_file", "subprotocol")),
    **dict.fromkeys(("mode", "transport", "wait", "count")),
    # Those that only test files have.
    "condition": ("checks", "condition", "condition"),
    "script": ("scripts", "script", "script"),
    "message": ("body", "template", "message"),
    "for_each": ("body", "template", "forEach"),
    "values": ("variables", "template", "value"),
    "inputs": ("body", "template", "input"),
    "output": ("body", "template", "output"),
    "secret": ("auth", "template", "webhook secret"),
    **dict.fromkeys(("type", "tags", "skip", "depends_on", "parallel", "repeat", "timeout", "retries", "ms")),
    **dict.fromkeys(
        ("request", "file", "scope", "subject", "every", "backoff", "data", "layout", "tool", "path")
    ),
    "alert": ("url", "template", "alert's webhook"),
    "prompts": ("body", "template", "prompt"),
    "evaluators": ("checks", "template", "evaluator"),
}
_SECTIONS = (Defaults, Exposure, Webhook, Until)
"""The parts of a test file whose keys are like a document's own."""

_CHECK_OF_VARIABLES = "check of variables"
_ASSIGN = ("values", "inputs", "output")
_NAME_A_REQUEST = ("collection", "request")


def texts_of(document: Model, paths: Collection[Location] | None = None) -> list[Text]:
    found: list[Text] = []

    def note(text: Text) -> str:
        found.append(text)
        return text.value

    with_texts(document, note, paths)
    return found


def with_texts(document: D, visit: Visit, paths: Collection[Location] | None = None) -> D:
    """`document` with each text as `visit` gives it back. It is the same object if none has changed.

    Given the `paths` that may change, it passes over the keys that have none of them.
    """
    keys = None if paths is None else {path[0] for path in paths}
    return _document(document, (), "", visit, keys)


def _document(document: D, place: Location, step: str, visit: Visit, keys: set[str | int] | None = None) -> D:
    def walk(key: str, value: Any) -> Any:
        kind, path = _KEYS.get(key, ("body", "template", key)), (*place, key)
        if kind is None or (keys is not None and key not in keys):
            return value
        if isinstance(document, Monitor) and key != "alert":
            return value  # the rest are names of what it runs
        if isinstance(document, Evaluation) and key not in ("prompts", "evaluators", "description"):
            return value  # its cases are data, in which braces mean nothing
        if isinstance(value, _SECTIONS):
            return _document(value, path, step, visit)
        if key == "tests" and isinstance(document, Flow):
            steps = enumerate(Graph(value).nodes.values())
            return _unless_same(value, [_document(it.step, (*path, n), it.key, visit) for n, it in steps])

        part, role, noun = kind
        if key == "assertions" and isinstance(document, AssertStep) and document.subject == "variables":
            noun = _CHECK_OF_VARIABLES
        at = Text("", path, role, part, noun, holds_credential=key in ("cookies", "secret"), step=step)
        if key in _ASSIGN and isinstance(value, dict):
            return _mapping(value, at, visit, "extraction")
        return _walk(value, at, visit)

    return _with_fields(document, walk)


def _walk(value: Any, at: Text, visit: Visit) -> Any:
    """`at` describes the texts in this place."""
    match value:
        case str():
            changed = visit(at._replace(value=value)) if value else value
            return value if changed == value else changed  # an unquoted word keeps its meaning
        case int() | float() if at.part in ("body", "checks", "auth") and not isinstance(value, bool):
            return _number(value, at, visit)
        case Entry():
            return _entry(value, at, visit)
        case FlowInput():
            return _input(value, at, visit)
        case Model():
            return _with_fields(value, lambda key, inner: _member(value, key, inner, at, visit))
        case dict():
            return _mapping(value, at, visit, _role_of_keys(at))
        case list() | tuple():
            items = [_walk(item, at._replace(path=(*at.path, n)), visit) for n, item in enumerate(value)]
            return _unless_same(value, items)
    return value


def _unless_same(value: Any, items: list[Any]) -> Any:
    return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)


def _input(given: FlowInput, at: Text, visit: Visit) -> FlowInput:
    """One without a default is still where its variable gets a value."""
    places = {
        "name": at._replace(role="extraction"),
        "default": at._replace(role="prose", label=given.name),
        "description": at._replace(role="prose"),
    }
    return _with_fields(given, lambda key, it: _walk(it, places[key]._replace(path=(*at.path, key)), visit))


def _number(value: float, at: Text, visit: Visit) -> Any:
    """It becomes text if it is changed to what is no number."""
    written = exact_json.dumps(value)
    changed = visit(at._replace(value=written))
    if changed == written:
        return value
    return exact_json.number(changed) if exact_json.NUMBER.fullmatch(changed) else changed


def _with_fields(model: D, walk: Callable[[str, Any], Any]) -> D:
    changes = {key: changed for key, value in model if value and (changed := walk(key, value)) is not value}
    return model.replace(**changes) if changes else model


def _member(owner: Model, key: str, value: Any, at: Text, visit: Visit) -> Any:
    is_login = isinstance(owner, Auth) and owner.type == "login"
    if key == "type" or (is_login and key in _NAME_A_REQUEST):
        return value

    inner = at._replace(path=(*at.path, key))
    if isinstance(owner, Pluggable) or at.part == "settings":
        is_signing_key = isinstance(owner, Check) and (owner.type, key) == ("jwt", "key")
        is_public = is_signing_key and any(word in str(value) for word in ("PUBLIC KEY", "CERTIFICATE"))
        inner = _under(at, key)
        inner = inner._replace(holds_credential=inner.holds_credential or (is_signing_key and not is_public))
        if key == "path" and at.noun == _CHECK_OF_VARIABLES:
            inner = inner._replace(role="pointer")
    elif key == "description":
        inner = inner._replace(role="prose", label="")
    return _walk(value, inner, visit)


def _entry(entry: Entry, at: Text, visit: Visit) -> Entry:
    def walk(key: str, value: Any) -> Any:
        inner = at._replace(path=(*at.path, key), label=entry.name, is_enabled=entry.enabled)
        if key == "name":
            role = "definition" if at.part == "variables" else at.role
            inner = inner._replace(role=role, label="", holds_credential=False)
        elif key != "value":
            inner = inner._replace(label="", holds_credential=False)
        return _walk(value, inner._replace(role="prose") if key == "description" else inner, visit)

    return _with_fields(entry, walk)


def _mapping(mapping: dict[str, Any], at: Text, visit: Visit, key_role: Role | None) -> dict[str, Any]:
    changed, is_same = {}, True
    for position, (key, value) in enumerate(mapping.items()):
        name = key
        if key_role:
            place = (*at.path, position, "(key)")
            name = _walk(key, at._replace(path=place, role=key_role, label="", holds_credential=False), visit)
        if name in changed:
            message = f'The {at.noun} would have "{name}" twice, and one of the two would be lost.'
            raise UsageError("duplicate_key", message, "Leave that one out of the change.")
        changed[name] = _walk(value, _under(at, key), visit)
        is_same = is_same and name is key and changed[name] is value
    return mapping if is_same else changed


def _role_of_keys(at: Text) -> Role | None:
    if at.role == "selector":
        return "extraction"
    if at.part == "auth" and at.path[-1] == "variables":
        return "definition"  # those that a login request is sent with
    names_providers_or_senders = (
        at.path[0] == "auth_providers" and len(at.path) <= 4 and "auth" not in at.path[2:]
    )
    return None if names_providers_or_senders else at.role


def _under(at: Text, key: str) -> Text:
    is_api_key = at.part == "auth" and key == "value"
    return at._replace(path=(*at.path, key), label=key, holds_credential=is_api_key)
