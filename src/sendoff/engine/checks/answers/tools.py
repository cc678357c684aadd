"""Checks of the tools that a model called."""

from contextlib import suppress
from dataclasses import replace

from pydantic import Field

from sendoff.engine.checks.answers.reading import selected
from sendoff.engine.checks.assertion import (
    Assertion,
    Evidence,
    Finding,
    TextList,
    certain,
    show,
)
from sendoff.engine.checks.json_schema import JsonSchema
from sendoff.engine.checks.value import is_expected
from sendoff.engine.reply import Reply
from sendoff.model import exact_json, jsonpath
from sendoff.model.base import Text
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.llm.answers import ToolCall
from sendoff.safety.redaction import MASK


class _OfCalls(Assertion):
    path: Text = ""

    @property
    def subject(self) -> str:
        return self.path or "answer"

    def verify(self) -> None:
        if self.path:
            jsonpath.validate(self.path)

    def calls(self, evidence: Evidence) -> list[ToolCall]:
        found = selected(evidence.response, self.path, in_a_prompts="$.toolCalls")
        items = (item for value in found for item in (value if isinstance(value, list) else [value]))
        return list(filter(None, map(_as_call, items)))


class ToolCalled(_OfCalls):
    """The model called the tool `expected`, or each of a list, with any `arguments` that are given."""

    example = "{type: tool-called, expected: findOrder, arguments: {id: o-1}}"

    expected: TextList = Field(min_length=1)
    arguments: dict[str, Json] = {}

    @property
    def expectation(self) -> str:
        given = f" with {show(self.arguments)}" if self.arguments else ""
        return f"calls {' and '.join(self.expected)}{given}"

    def examine(self, evidence: Evidence) -> Finding:
        calls = self.calls(evidence)
        called = {call.name for call in calls if self._has_the_arguments(call)}
        actual = ", ".join(f"{call.name} with {show(call.arguments)}" for call in calls) or "no call"
        passed = called.issuperset(self.expected)
        return certain(passed, actual, rests_on_mask=not passed and _has_mask(calls))

    def _has_the_arguments(self, call: ToolCall) -> bool:
        given = call.arguments if isinstance(call.arguments, dict) else {}
        return all(name in given and is_expected(given[name], it) for name, it in self.arguments.items())


class ToolArgumentsValid(_OfCalls):
    """There is a call, and each one fits its tool's `parameters`, or `schema`. `tool` narrows it to one."""

    example = "{type: tool-args-valid, tool: findOrder, schema: {required: [id]}}"

    tool: Text = ""
    json_schema: Json = Field(default=None, alias="schema")

    @property
    def expectation(self) -> str:
        return f"calls {self.tool or 'its tools'} with valid arguments"

    def verify(self) -> None:
        super().verify()
        if self.json_schema is not None:
            JsonSchema(expected=self.json_schema).verify()

    def examine(self, evidence: Evidence) -> Finding:
        if self.json_schema is None and not evidence.asked.tools:
            hint = "Give the check a schema."
            raise UsageError("invalid_check", "The request describes no tool to hold a call to.", hint)
        calls = [call for call in self.calls(evidence) if self.tool in ("", call.name)]
        faults = (f"{call.name}: {fault}" for call in calls if (fault := self._fault_of(call, evidence)))
        actual = next(faults, "") if calls else "no call"
        return certain(not actual, actual, rests_on_mask=bool(actual) and _has_mask(calls))

    def _fault_of(self, call: ToolCall, evidence: Evidence) -> str:
        schema = evidence.asked.tools.get(call.name) if self.json_schema is None else self.json_schema
        if schema is None:
            return "no such tool was offered"
        if not isinstance(call.arguments, dict):
            return f"its arguments are no JSON object, but {show(call.arguments)}"
        arguments = Reply.of_text(exact_json.dumps(call.arguments)).view
        return JsonSchema(expected=schema).examine(replace(evidence, response=arguments)).actual


def _as_call(item: Json) -> ToolCall | None:
    """As Sendoff, OpenAI, Anthropic and Gemini each write one."""
    if not isinstance(item, dict):
        return None
    call = item.get("function") or item.get("functionCall") or item
    if not (isinstance(call, dict) and isinstance(call.get("name"), str)):
        return None
    arguments: Json = next((call[key] for key in ("arguments", "input", "args") if key in call), {})
    if isinstance(arguments, str):
        with suppress(ValueError):
            arguments = exact_json.loads(arguments)
    return ToolCall(name=call["name"], arguments=arguments)


def _has_mask(calls: list[ToolCall]) -> bool:
    return any(MASK in exact_json.dumps(call.arguments) for call in calls)
