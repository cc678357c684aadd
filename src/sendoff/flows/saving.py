"""Making a test file of saved requests or of a past send, such that it passes as it is."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count, takewhile
from typing import NamedTuple

from sendoff.engine.current_values import place_and_name
from sendoff.engine.resending import remake
from sendoff.engine.session import Session
from sendoff.flows.adopting import steps_naming, variables_used_by
from sendoff.flows.credentials import placeholders_for
from sendoff.flows.editing import typed_credentials
from sendoff.model import exact_json
from sendoff.model.documents import Check, Folder, Request
from sendoff.model.entries import entries_of, values_of
from sendoff.model.errors import NotFoundError, SendoffError, UsageError
from sendoff.model.flows.edits import add_steps
from sendoff.model.flows.files import Defaults, Flow
from sendoff.model.flows.requests import with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.grpc import NAMES_BY_NUMBER, STATUS_HEADER
from sendoff.model.results import Exchange
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import placeholder_for, with_nested
from sendoff.model.tree import Step
from sendoff.model.wording import naming
from sendoff.safety.placeholders import Placeholder
from sendoff.safety.redaction import MASK
from sendoff.workspace.outline import Node

_SENDS_LOOKED_AT = 20
_BLANK = HttpStep.model_construct()


class Drafted(NamedTuple):
    flow: Flow
    notes: list[str]
    placeholders: Sequence[Placeholder] = ()


def from_saved(session: Session, item: Node, *, is_linked: bool) -> Drafted:
    """The steps are copies, unless a copy would behave differently. Then they name the requests."""
    workspace, nodes = session.workspace, [item] if item.kind == "request" else item.requests()
    if not nodes:
        raise UsageError("empty_run", f'"{item.name}" has no requests.', "Save one in it first.")
    flow = _flow_of(steps_naming(workspace, nodes))
    saved = [workspace.collections.step(node) for node in nodes]

    notes = []
    if not is_linked:
        copied = _copies_of(saved)
        if obstacle := _obstacle_to_copying(session, saved, copied):
            notes.append(f"Its steps name the saved requests, since {obstacle}.")
        else:
            flow = copied

    steps, unchecked = list(flow.tests), []
    for position, (node, step) in enumerate(zip(nodes, saved, strict=True)):
        if step.request.assertions or any(it.test_script.strip() for it in step.lineage):
            continue
        if status := _usual_status(session, node):
            steps[position] = steps[position].replace(assertions=(expecting(status),))
        else:
            unchecked.append(node.name)
    if unchecked:
        notes.append(f"There is no check for {naming(unchecked)}, and no good response to take one from.")
    return Drafted(flow.replace(name=item.name, tests=tuple(steps)), notes)


def from_history(session: Session, exchange: Exchange) -> Drafted:
    """History keeps no secrets, so a send that had one names its saved request, or gets placeholders."""
    request, notes = remake(exchange.request, exchange.protocol)
    checks = _checks_passed_by(exchange)
    name = exchange.name or f"{request.label} {request.address.partition('?')[0].split('/', 3)[-1]}"
    if notes and exchange.ref and exchange.ref.kind == "request":
        with suppress(NotFoundError):
            (step,) = steps_naming(session.workspace, [session.workspace.collections.at(exchange.ref)])
            note = "Its step names the saved request, since history does not keep all that was sent."
            return Drafted(_flow_of([step.replace(assertions=checks)]).replace(name=name), [note])

    request = request.replace(name=name, url=_with_base(session, exchange, request.url), assertions=checks)
    request, placeholders = _with_placeholders(session, request)
    flow = _flow_of([with_request(_BLANK, request)]).replace(name=name)
    return Drafted(flow, [note for note in notes if MASK not in note], placeholders)


def flow_of_requests(requests: Sequence[Request]) -> Flow:
    return _flow_of([with_request(_BLANK, request) for request in requests])


def _flow_of(steps: Sequence[HttpStep]) -> Flow:
    """They are left to run from the top down, so that one failure does not hide the rest."""
    return add_steps(Flow(), steps, chain=False)


def _copies_of(saved: Sequence[Step]) -> Flow:
    """What all of them inherit becomes the defaults."""
    shared = tuple(takewhile(lambda folder: all(folder in it.ancestors for it in saved), saved[0].ancestors))
    common = Step(Request(url=""), shared)
    used = set[str]().union(*map(_with_nested, saved))
    steps = []
    for step in saved:
        own = Step(step.request, step.ancestors[len(shared) :])
        settings = reduce(HttpSettings.overlaid_with, (it.settings for it in step.lineage))
        inherited = _variables_of(own.ancestors, used - values_of(step.request.vars).keys())
        variables = (*entries_of(inherited), *step.request.vars)
        request = step.request.replace(auth=own.auth, headers=own.headers, vars=variables, settings=settings)
        steps.append(with_request(_BLANK, request))
    variables = entries_of(_variables_of(shared, used))
    return _flow_of(steps).replace(
        defaults=Defaults(vars=variables, auth=common.auth, headers=common.headers)
    )


def _obstacle_to_copying(session: Session, saved: Sequence[Step], copied: Flow) -> str | None:
    folders = [folder for step in saved for folder in step.ancestors]
    if any(folder.pre_request_script.strip() or folder.test_script.strip() for folder in folders):
        return "they inherit scripts"
    if any(folder.variables for folder in folders) and any(step.scripts for step in copied.tests):
        return "their scripts may read inherited variables"
    if typed_credentials(session, copied):
        return "a credential is typed into them, which is not copied"
    # A collection's variable gives way to these, and one in a file's defaults would not.
    overridden = _stronger_names(session) & values_of(saved[0].ancestors[0].variables).keys()
    if names := sorted(overridden & values_of(copied.defaults.vars).keys()):
        return f"the collection's {placeholder_for(names[0])} also has a value in an environment"
    return None


def _stronger_names(session: Session) -> set[str]:
    environments = session.workspace.environments.usable()
    current = (key for it in (None, *environments) for key in session.current_values.read(it))
    return {
        *(name for it in environments for name in values_of(it.variables)),
        *(name for name, _ in session.declared_secrets()),
        *(place_and_name(key)[1] for key in current),
    }


def _variables_of(folders: Sequence[Folder], names: set[str]) -> dict[str, str]:
    """An empty one only defers to a secret."""
    values = values_of(entry for folder in folders for entry in folder.variables)
    return {name: value for name, value in values.items() if name in names and value}


def _with_nested(step: Step) -> set[str]:
    values = values_of(entry for folder in step.ancestors for entry in folder.variables)
    return with_nested(variables_used_by(step), values.get)


def _usual_status(session: Session, node: Node) -> int | None:
    """That of its latest send that went well, or else of a saved example."""
    sends = session.workspace.history.of_request(node.id, limit=_SENDS_LOOKED_AT).entries
    examples = session.workspace.collections.examples(node)
    statuses = (*(send.status for send in sends), *(example.status for example in examples))
    return next((status for status in statuses if status and status < 400), None)


def expecting(status: int) -> Check:
    return Check.model_validate({"type": "status", "expected": status})


def _checks_passed_by(exchange: Exchange) -> tuple[Check, ...]:
    """A status alone says little in another protocol: it is the same after silence, or with errors."""
    code = next((NAMES_BY_NUMBER.get(it.value) for it in exchange.headers if it.name == STATUS_HEADER), None)
    if exchange.protocol == "grpc" and code:
        return (Check.model_validate({"type": "grpc-status", "expected": code}),)

    checks = [expecting(exchange.status)] if exchange.status else []
    with suppress(ValueError):
        match exchange.protocol, exact_json.loads(exchange.body) if exchange.protocol else None:
            case "graphql", {"errors": [_, *_]}:
                checks.append(Check(type="graphql-errors"))
            case "graphql", {"data": dict()} | {"events": [_, *_]}:
                checks.append(Check(type="graphql-no-errors"))
            case "websocket" | "grpc", {"count": _, "messages": [_, *_]}:
                checks.append(Check.model_validate({"type": "exists", "path": "$.messages[0]"}))
    return tuple(checks)


def _with_base(session: Session, exchange: Exchange, url: str) -> str:
    """With the variable that its start came from, so that the test runs in other environments too."""
    variables = values_of(session.workspace.manifest().variables)
    with suppress(SendoffError):
        if environment := session.workspace.environment(exchange.environment or ""):
            variables |= values_of(environment.variables)
    for name, value in sorted(variables.items(), key=lambda pair: -len(pair[1])):
        if "://" in value and re.match(rf"{re.escape(value)}(?:[/?]|$)", url):
            return placeholder_for(name) + url.removeprefix(value)
        if url == f"grpc://{value}":
            return placeholder_for(name)
    return url


def _with_placeholders(session: Session, request: Request) -> tuple[Request, list[Placeholder]]:
    """Each mask becomes a made-up credential, which is then named after its place like a real one."""
    numbers, placeholders = count(1), placeholders_for(session)
    headers = tuple(header.replace(enabled=True) for header in request.headers)

    def with_texts(pattern: str, change: Callable[[re.Match[str]], str]) -> Request:
        written = exact_json.map_strings(request.as_written(), lambda text: re.sub(pattern, change, text))
        return Request.model_validate(written)

    request = request.replace(headers=headers)
    request = placeholders.request(with_texts(re.escape(MASK), lambda _: f"masked-{next(numbers)}-value"))
    request = with_texts(r"masked-\d+-value", lambda match: placeholders.take(match[0], request.name))
    return request, placeholders.found
