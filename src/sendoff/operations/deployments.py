"""What the operations that deploy a flow share: how its tool and its webhook are told of."""

import re
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field

from sendoff.flows.hooks import Hook, hooks_of
from sendoff.model.base import Model
from sendoff.model.errors import Problem, UsageError
from sendoff.model.flows.files import Flow, FlowInput, Suite
from sendoff.model.flows.graph import Flaw
from sendoff.model.refs import Ref
from sendoff.model.templates import names_in
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context
from sendoff.operations.flow_arguments import FILE_OR_PATH, FlowPath
from sendoff.operations.publishing import flow_publications
from sendoff.safety.redaction import Redactor
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, is_suite

_BLOCK = re.compile(rb"""expose["']?\s*:""")


class NamesFlow(Arguments):
    file: FlowPath = Field(validation_alias=FILE_OR_PATH)


def document_of(file: FlowFile) -> Flow | Suite:
    """Raises if the file is broken."""
    return file.document if isinstance(file.document, Suite) else file.flow


def refuse(flaws: Iterable[Flaw]) -> None:
    for flaw in flaws:
        raise UsageError("invalid_arguments", flaw.message, flaw.hint)


class ExposedInput(Model):
    name: str
    description: str
    default: str | None
    required: bool

    @classmethod
    def of(cls, given: FlowInput, redactor: Redactor) -> Self:
        default = given.default and redactor.field(given.name, given.default)
        return cls(name=given.name, description=given.description, default=default, required=default is None)


class ExposedFlow(Model):
    tool: str | None
    """Absent when the file is too broken to tell."""

    file: str
    name: str
    kind: Literal["flow", "suite"]
    description: str
    inputs: list[ExposedInput]
    offered: bool
    problem: Problem | None
    """Why it is not offered."""

    ref: Ref

    @property
    def signature(self) -> str:
        inputs = (it.name if it.required else f"{it.name}={it.default}" for it in self.inputs)
        return f"{self.tool}({', '.join(inputs)})" if self.tool else ""


def exposed_flows(context: Context) -> list[ExposedFlow]:
    """With the files that seem to have an `expose` block and cannot be read."""
    problems = {it.location: it.problem for it in flow_publications(context.session)}
    return [
        _exposed(context, file, problems.get(file.location, file.problem))
        for file in marked_files(context.workspace, "expose")
        if file.location in problems or (file.document is None and _BLOCK.search(file.content))
    ]


def tool_of(context: Context, file: FlowFile) -> ExposedFlow | None:
    return next((it for it in exposed_flows(context) if it.ref.path == file.location), None)


def _exposed(context: Context, file: FlowFile, problem: Problem | None) -> ExposedFlow:
    document = file.document
    exposure = document.expose if document else None
    return ExposedFlow(
        tool=exposure.tool if exposure else None,
        file=context.workspace.tests.short(file.location),
        name=file.name,
        kind="suite" if is_suite(file.location) else "flow",
        description=(exposure.description or document.description) if document and exposure else "",
        inputs=[
            ExposedInput.of(given, context.session.redactor)
            for given in (exposure.inputs if exposure else ())
        ],
        offered=problem is None,
        problem=problem,
        ref=Ref(kind="test", path=file.location),
    )


class HookedFlow(Model):
    path: str
    needs_secret: bool
    variable: str | None
    """The one that holds the secret. Absent when that is written in the file."""

    problem: Problem | None

    @property
    def summary(self) -> str:
        where = f"its secret in {self.variable or 'the file'}" if self.needs_secret else "no secret"
        return f"POST {self.path}, with {where}"

    @classmethod
    def of(cls, hook: Hook) -> Self:
        secret = hook.webhook.secret
        return cls(
            path=hook.path,
            needs_secret=bool(secret),
            variable=next(names_in(secret), None),
            problem=hook.problem or hook.file.problem,
        )


def hook_of(context: Context, file: FlowFile) -> HookedFlow | None:
    hooks = hooks_of(context.workspace)
    return next((HookedFlow.of(it) for it in hooks if it.file.location == file.location), None)
