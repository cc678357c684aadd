"""The parts of an Arazzo document that Sendoff reads and writes."""

from typing import Literal, TypeVar

from pydantic import ConfigDict, Field, ValidationError

from sendoff.formats.source import ImportSource
from sendoff.model.base import Data, Document, Text
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.validation import explain
from sendoff.openapi.loose import mapping, text

VERSION = "1.0.1"


class _Part(Document):
    model_config = ConfigDict(extra="ignore")  # any part may have extensions


class Info(_Part):
    title: Text = ""
    version: Text = ""


class Source(_Part):
    name: Text
    url: Text
    type: Text = ""


class Reusable(_Part):
    reference: Text = ""
    """Such as `$components.parameters.page`."""


class Parameter(Reusable):
    name: Text = ""
    place: Literal["path", "query", "header", "cookie", "body", ""] = Field(default="", alias="in")
    value: Data = None


class Criterion(_Part):
    context: Text = ""
    condition: Text
    type: Data = None

    @property
    def kind(self) -> str:
        return text(mapping(self.type).get("type", self.type)) or "simple"


class Action(Reusable):
    name: Text = ""
    type: Literal["end", "goto", "retry", ""] = ""
    workflow_id: Text = ""
    step_id: Text = ""
    retry_after: Data = None
    retry_limit: int | None = Field(default=None, ge=0)
    criteria: tuple[Criterion, ...] = ()
    condition: Text = ""
    """Some write their one criterion so. To pass it over would have the action always taken."""

    @property
    def all_criteria(self) -> tuple[Criterion, ...]:
        return (*self.criteria, Criterion(condition=self.condition)) if self.condition else self.criteria


class Replacement(_Part):
    target: Text
    value: Data = None


class RequestBody(_Part):
    content_type: Text = ""
    payload: Data = None
    replacements: tuple[Replacement, ...] = ()


class Step(_Part):
    step_id: Text = Field(min_length=1)
    description: Text = ""
    operation_id: Text = ""
    operation_path: Text = ""
    workflow_id: Text = ""
    parameters: tuple[Parameter, ...] = ()
    request_body: RequestBody | None = None
    success_criteria: tuple[Criterion, ...] = ()
    on_success: tuple[Action, ...] = ()
    on_failure: tuple[Action, ...] = ()
    outputs: dict[str, Text] = {}


class Workflow(_Part):
    workflow_id: Text = Field(min_length=1)
    summary: Text = ""
    description: Text = ""
    inputs: Data = None
    depends_on: tuple[Text, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    steps: tuple[Step, ...] = Field(min_length=1)
    success_actions: tuple[Action, ...] = ()
    failure_actions: tuple[Action, ...] = ()
    outputs: dict[str, Text] = {}


class Components(_Part):
    inputs: dict[str, Data] = {}
    parameters: dict[str, Parameter] = {}
    success_actions: dict[str, Action] = {}
    failure_actions: dict[str, Action] = {}


R = TypeVar("R", Parameter, Action)


class Arazzo(_Part):
    arazzo: Text
    info: Info = Info()
    source_descriptions: tuple[Source, ...] = ()
    workflows: tuple[Workflow, ...] = Field(min_length=1)
    components: Components = Components()

    def workflow(self, workflow_id: str) -> Workflow | None:
        return next((it for it in self.workflows if it.workflow_id == workflow_id), None)

    def resolved(self, written: R) -> R:
        """What a reference stands for. One to a parameter may bring its own value."""
        if not written.reference:
            return written
        kind, _, name = written.reference.removeprefix("$components.").partition(".")
        parts = self.components
        known: Json = {
            "parameters": parts.parameters,
            "successActions": parts.success_actions,
            "failureActions": parts.failure_actions,
        }
        found: R | None = known.get(kind, {}).get(name)
        if found is None or type(found) is not type(written):
            message = f"The reference {written.reference} leads nowhere."
            raise UsageError("invalid_arazzo", message, "Add it under components, or correct its name.")
        has_own_value = isinstance(written, Parameter) and written.value is not None
        return found.replace(value=getattr(written, "value", None)) if has_own_value else found


def read_arazzo(source: ImportSource) -> Arazzo:
    version = text(mapping(source.data).get("arazzo"))
    if not f"{version}.".startswith("1.0."):
        what = f"is Arazzo {version}" if version else "is not an Arazzo document"
        raise UsageError("unknown_format", f"{source.name} {what}.", "Sendoff reads Arazzo 1.0.")
    try:
        document = Arazzo.model_validate(source.data)
    except ValidationError as error:
        complaint = explain(error, Arazzo)
        raise BrokenFileError(source.name, None, complaint.message, complaint.hint) from None

    _refuse_repeats(source, "workflow", [it.workflow_id for it in document.workflows])
    for workflow in document.workflows:
        _refuse_repeats(source, "step", [it.step_id for it in workflow.steps])
    return document


def _refuse_repeats(source: ImportSource, kind: str, ids: list[str]) -> None:
    if repeated := next((it for it in ids if ids.count(it) > 1), None):
        raise BrokenFileError(source.name, None, f'Two {kind}s have the id "{repeated}".', "Rename one.")
