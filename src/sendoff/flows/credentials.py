"""Swap the credentials that are typed into a flow for `{{variables}}`, as in a saved request."""

from collections.abc import Iterator
from typing import TypeVar

from sendoff.engine.secret_management import names_in_use
from sendoff.engine.session import Session
from sendoff.model import exact_json
from sendoff.model.documents import Folder
from sendoff.model.flows.files import Exposure, Flow, Suite
from sendoff.model.flows.requests import keys_shared_with, request_of
from sendoff.model.flows.steps import FlowStep, SetStep, SubflowStep
from sendoff.model.templates import names_in
from sendoff.safety.placeholders import Placeholders

D = TypeVar("D", bound=Flow | Suite)


def placeholders_for(session: Session, *documents: Flow | Suite) -> Placeholders:
    """Its names are none that the workspace or these files have a meaning for."""

    def taken() -> Iterator[str]:
        yield from names_in_use(session)
        for document in documents:
            yield from names_in(exact_json.dumps(document.as_written()))
            if isinstance(document, Flow):
                yield from (name for step in document.tests for name in step.assigns)

    return Placeholders(session.redactor.names, taken())


def without_credentials(document: D, placeholders: Placeholders) -> D:
    changes: dict[str, object] = {"expose": document.expose and _exposure(document.expose, placeholders)}
    if isinstance(document, Flow):
        own, hook = document.defaults, document.webhook
        folder = Folder(name="the defaults", variables=own.vars, headers=own.headers, auth=own.auth)
        folder = placeholders.folder(folder)
        changes |= {
            "defaults": own.replace(vars=folder.variables, headers=folder.headers, auth=folder.auth),
            "tests": tuple(step_without_credentials(step, placeholders) for step in document.tests),
            "output": placeholders.data(document.output, "the output"),
            "webhook": hook and hook.replace(**placeholders.data({"secret": hook.secret}, "the webhook")),
        }
    return document.model_copy(update=changes)  # type: ignore[return-value]


def step_without_credentials(step: FlowStep, placeholders: Placeholders) -> FlowStep:
    name = step.name or step.id or "a step"
    request = placeholders.request(request_of(step).replace(name=name))
    keys = (key for key in keys_shared_with(request) if key in vars(step) and key not in ("name", "method"))
    step = step.replace(**{key: getattr(request, key) for key in keys})
    if isinstance(step, SetStep):
        return step.replace(values=placeholders.data(step.values, name))
    if isinstance(step, SubflowStep):
        return step.replace(inputs=placeholders.data(step.inputs, name))
    return step


def _exposure(exposure: Exposure, placeholders: Placeholders) -> Exposure:
    defaults = placeholders.data({it.name: it.default for it in exposure.inputs}, "the inputs")
    return exposure.replace(inputs=tuple(it.replace(default=defaults[it.name]) for it in exposure.inputs))
