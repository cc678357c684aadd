"""What an item of a proposal does to its file. Several can be made to one file, in any selection."""

from typing import Annotated, Literal, TypeVar

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.documents import Check, Environment, Request
from sendoff.model.entries import values_of, with_values
from sendoff.model.errors import UsageError
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import FlowStep
from sendoff.model.validation import refusing_invalid
from sendoff.workspace.flow_reading import read_flow_file
from sendoff.workspace.workspace import Workspace

Target = TypeVar("Target", Request, FlowStep)

_IDENTITY = ("id", "name", "order", "request")
_ADDED_TO = ("path_params", "params", "headers", "vars")


class NewFile(Model):
    kind: Literal["new file"] = "new file"
    location: str
    content: str

    def made_to(self, content: bytes | None, workspace: Workspace) -> bytes:
        return self.content.encode()


class Revision(Model):
    """A change to a saved request or to a step. Its data is JSON text, so that numbers stay as they are."""

    kind: Literal["revision"] = "revision"
    location: str
    step: str | None = None
    keys: str = "{}"
    """Keys to set. Headers, parameters, extracts and the fields of a JSON body join those that are there."""

    old_check: str = ""
    new_check: str = ""
    """It takes the place of `old_check`, or else is added."""

    def made_to(self, content: bytes | None, workspace: Workspace) -> bytes:
        files = workspace.store.files
        document: Request | Flow
        if self.step is None:
            document = self._revised(files.parse(content or b"", self.location, Request))
        else:
            file = read_flow_file(content or b"", self.location, workspace.limits)
            steps, position = list(file.flow.tests), file.graph.find(self.step).position
            steps[position] = self._revised(steps[position])
            document = file.flow.replace(tests=tuple(steps))
        return files.render(document, self.location, content)

    def _revised(self, target: Target) -> Target:
        with refusing_invalid(type(target), code="invalid_fix"):
            given = type(target).model_validate(target.as_written() | exact_json.loads(self.keys))
            checks = self._with_new_check(list(given.assertions))

        if any(getattr(given, key, None) != getattr(target, key, None) for key in _IDENTITY):
            raise UsageError("invalid_fix", "A fix may not rename a test, or put another in its place.")

        joined: dict[str, object] = {
            key: with_values(getattr(target, key), values_of(getattr(given, key)))
            for key in _ADDED_TO
            if getattr(given, key, None) != getattr(target, key, None)
        }
        old_body, new_body = getattr(target, "json_body", None), getattr(given, "json_body", None)
        if isinstance(old_body, dict) and isinstance(new_body, dict):
            joined["json_body"] = old_body | new_body
        return given.replace(**joined, extract=target.extract | given.extract, assertions=tuple(checks))

    def _with_new_check(self, checks: list[Check]) -> list[Check]:
        if not self.new_check:
            return checks
        new = check_in(self.new_check)
        if not self.old_check:
            return [*checks, new]
        if (old := check_in(self.old_check)) not in checks:
            raise UsageError("invalid_fix", "Two items change the same check.", "Choose one of them.")
        return [new.replace(name=new.name or old.name) if it == old else it for it in checks]


class Assignment(Model):
    kind: Literal["assignment"] = "assignment"
    location: str
    name: str
    value: str

    def made_to(self, content: bytes | None, workspace: Workspace) -> bytes:
        files = workspace.store.files
        environment = files.parse(content or b"", self.location, Environment)
        variables = with_values(environment.variables, {self.name: self.value})
        return files.render(environment.replace(variables=variables), self.location, content)


Edit = Annotated[NewFile | Revision | Assignment, Field(discriminator="kind")]


def check_in(text: str) -> Check:
    return Check.model_validate(exact_json.loads(text))
