"""A step as the request that the pipeline takes, with what it inherits from its file."""

from dataclasses import replace

from sendoff.model.calls.base import Call
from sendoff.model.documents import Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.flows.call_steps import CALL_STEPS, CallStep
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import FlowStep, HttpStep
from sendoff.model.refs import Ref
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step

REQUEST_KEYS = tuple(key for key in Request.model_fields if key in HttpStep.model_fields and key != "id")
"""What a step has in common with a saved request."""

_ADDED_TO = ("path_params", "params", "headers", "cookies", "vars")
_NO_COLLECTION = Folder.model_construct()
_BLANK = Request.model_construct(url="")


def keys_shared_with(request: Request) -> tuple[str, ...]:
    """What a step has in common with this request."""
    own = request.own_fields() if isinstance(request, Call) else ()
    return tuple(dict.fromkeys((*REQUEST_KEYS, *own)))


def folder_of(flow: Flow, name: str) -> Folder:
    """A file's `defaults` are to its steps what a folder is to its requests."""
    defaults = flow.defaults
    settings = HttpSettings() if defaults.timeout is None else HttpSettings(timeout=defaults.timeout)
    return _NO_COLLECTION.replace(
        name=name, variables=defaults.vars, headers=defaults.headers, auth=defaults.auth, settings=settings
    )


def outside_steps(file: Folder) -> Step:
    """For what a file fills in that belongs to none of its steps, such as its output."""
    return Step(_BLANK, (_NO_COLLECTION, file))


def request_of(step: FlowStep) -> Request:
    """The step's own keys. One that sends nothing still has variables, scripts, extracts and checks."""
    if isinstance(step, CallStep):
        return step.as_call()
    fields = vars(step)
    own = {key: fields[key] for key in REQUEST_KEYS if key in fields}
    return _BLANK.replace(**own | {"method": own.get("method") or "GET"})


def with_request(step: HttpStep, request: Request) -> HttpStep:
    """The step, once its `request_of` has been edited. It takes on the request's protocol."""
    if isinstance(request, Call):
        kind = CALL_STEPS[request.kind]
        kept = {key: value for key, value in step if key in FlowStep.model_fields or key == "request"}
        given = {key: getattr(request, key) for key in keys_shared_with(request) if key not in kind.unused}
        if given.get("method") == "GET" and not step.method:
            del given["method"]
        named = step.type if type(step) is kind else kind.kind
        return kind.model_construct().replace(**kept | given | {"type": named})
    edited = step.replace(**{key: getattr(request, key) for key in REQUEST_KEYS})
    return edited.replace(method="") if request.method == "GET" and not step.method else edited


def step_of(step: FlowStep, file: Folder, ref: Ref, saved: Step | None = None) -> Step:
    """`file` is from `folder_of`, and `saved` is the request that the step names, if it names one."""
    request = request_of(step).replace(name=step.name or ref.step)
    if step.timeout is not None:
        request = request.replace(settings=request.settings.overlaid_with(HttpSettings(timeout=step.timeout)))
    if saved is None or not isinstance(step, HttpStep):
        return Step(request, (_NO_COLLECTION, file), ref)

    # As a folder's, the step's scripts run beside the saved ones, and each is trusted by its own text.
    scripts = Folder(
        name=request.name, pre_request_script=step.pre_request_script, test_script=step.test_script
    )
    if isinstance(request, Call) and type(request) is not type(saved.request):
        message = f'"{saved.request.name}" is not {request.noun}.'
        raise UsageError("wrong_kind", message, "Leave out the step's type, or name another request.")
    if (
        isinstance(saved.request, Call)
        and not isinstance(step, CallStep)
        and (step.method or step.body or step.json_body)
    ):
        message = f'"{saved.request.name}" is {saved.request.noun}, which has no HTTP method or body.'
        raise UsageError("wrong_kind", message, f"Give the step the type {saved.request.kind}, and its keys.")
    laid_over = _laid_over(saved.request, request).replace(
        name=step.name or saved.request.name, method=step.method or saved.request.method
    )
    return replace(saved, request=laid_over, ancestors=(*saved.ancestors, file, scripts))


def _laid_over(saved: Request, own: Request) -> Request:
    with_body = own if own.body is not None or own.json_body is not None else saved
    if _expects_another_status(saved, own):
        saved = saved.replace(assertions=(), extract={}, test_script="")
    if isinstance(own, Call):
        given = (key for key in own.own_fields() if getattr(own, key) != type(own).model_fields[key].default)
        saved = saved.replace(**{key: getattr(own, key) for key in given})
    return saved.replace(
        url=own.url or saved.url,
        auth=own.auth or saved.auth,
        body=with_body.body,
        json_body=with_body.json_body,
        extract=saved.extract | own.extract,
        assertions=(*saved.assertions, *(check for check in own.assertions if check not in saved.assertions)),
        settings=saved.settings.overlaid_with(own.settings),
        **{key: _merged(getattr(saved, key), getattr(own, key), key) for key in _ADDED_TO},
    )


def _expects_another_status(saved: Request, own: Request) -> bool:
    """Such a step tests another case, of which the saved checks and extracts know nothing."""
    statuses = [[check.options for check in it.assertions if check.type == "status"] for it in (saved, own)]
    return all(statuses) and statuses[0] != statuses[1]


def _merged(saved: tuple[Entry, ...], own: tuple[Entry, ...], key: str) -> tuple[Entry, ...]:
    spelling = str.lower if key == "headers" else str
    replaced = {spelling(entry.name) for entry in own}
    return (*(entry for entry in saved if spelling(entry.name) not in replaced), *own)
