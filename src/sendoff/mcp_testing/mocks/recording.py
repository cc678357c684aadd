"""A mock from a real server: all that it lists, and its answers to what is safe to ask."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from sendoff.engine.checks.credential_shapes import shape_spans
from sendoff.engine.pipeline import Pipeline
from sendoff.mcp_testing.dictionary import Dictionary, learn_credentials, slips_in
from sendoff.mcp_testing.mocks.document import Annotations, Mock, MockPrompt, MockResource, MockTool
from sendoff.mcp_testing.mocks.flaws import flaws_of
from sendoff.mcp_testing.targets import Target, as_literal
from sendoff.mcp_testing.tools import ListedTool, tools_in
from sendoff.mcp_testing.values import Values
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import NetworkError, RefusedError
from sendoff.model.exact_json import Json
from sendoff.model.settings import MEGABYTE
from sendoff.model.templates import placeholder_for
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.safety.redaction import Redactor

Written = dict[str, Json]

_MOST_RESOURCES = 100
_LARGEST_ANSWER = MEGABYTE
_KINDS: dict[str, type[Model]] = {"tools": MockTool, "resources": MockResource, "prompts": MockPrompt}


class Recording:
    def __init__(
        self,
        target: Target,
        pipeline: Pipeline,
        redactor: Redactor,
        dictionary: Dictionary,
        deadline: float | None,
    ) -> None:
        """Past the `deadline` nothing more is asked, and the rest is recorded as it is listed."""
        self.notes: list[str] = []
        self._deadline = deadline
        self._target, self._pipeline, self._redactor = target, pipeline, redactor
        self._dictionary = dictionary

    async def mock(self, name: str) -> Mock:
        learn_credentials(self._dictionary, self._redactor)
        listing = await self._target.listing(self._pipeline)
        tools, resources = tools_in(listing), list(map(mapping, sequence(listing.get("resources"))))
        self.notes += slips_in(self._dictionary, tools)
        if len(resources) > _MOST_RESOURCES:
            self.notes.append(f"Only the first {_MOST_RESOURCES} of {len(resources)} resources are recorded.")

        templates = map(mapping, sequence(listing.get("resourceTemplates")))
        parts = {
            "tools": [await self._tool(it) for it in tools],
            "resources": [await self._resource(it) for it in resources[:_MOST_RESOURCES]]
            + [_described(it, "mimeType") | {"uri": it.get("uriTemplate")} for it in templates],
            "prompts": [await self._prompt(mapping(it)) for it in sequence(listing.get("prompts"))],
        }
        if uncalled := [it.name for it in tools if not self._may_call(it)]:
            self.notes.append(
                f"Not called, being neither read-only nor in the dictionary: {', '.join(uncalled)}."
            )

        version = text(mapping(listing.get("server")).get("version"))
        whole = {
            "name": name,
            "version": version or None,
            "instructions": text(listing.get("instructions")) or None,
        }
        mock = Mock.model_validate(exact_json.map_strings(whole, self._redactor.values))
        return mock.replace(**{key: tuple(self._servable(key, items)) for key, items in parts.items()})

    def _servable(self, key: str, items: list[Written]) -> Iterator[Json]:
        """Secrets are masked here once more, since a later answer may have shown what an earlier one held."""
        for name, written in {text(it.get("uri") or it.get("name")): it for it in items}.items():
            try:
                item = _KINDS[key].model_validate(exact_json.map_strings(written, self._redactor.values))
                flaw = next((it.message for it in flaws_of(Mock().replace(**{key: (item,)}))), None)
            except ValueError:
                flaw = "It is not as MCP defines it."
            if flaw:
                self.notes.append(f'"{name}" was left out. {flaw}')
            else:
                yield item

    def _may_call(self, tool: ListedTool) -> bool:
        return tool.is_read_only or tool.name in self._dictionary

    async def _tool(self, tool: ListedTool) -> Written:
        known = {field.alias for field in Annotations.model_fields.values()}
        hints = {key: it for key, it in tool.annotations.items() if key in known}
        written = _described(tool.written, "inputSchema", "outputSchema") | {"annotations": hints or None}
        if tool.input.defect or not self._may_call(tool):
            return written

        values = Values(tool, self._dictionary.get(tool.name), seed=0)
        calls = [it.arguments for it in values.from_dictionary()] or [values.least() or {}]
        responses = []
        for arguments in calls:
            if (body := await self._ask(tool.name, tool=tool.name, arguments=arguments)) is not None:
                when = {key: it for key, it in arguments.items() if key in tool.input.properties}
                responses.append((self._without_secrets(when), as_literal(_answer_in(body))))

        # The first success also answers every call that was not recorded.
        usual: Written = next((answer for _, answer in responses if "error" not in answer), {})
        others = [{"when": when, **answer} for when, answer in responses if when and answer != usual]
        return written | {"responses": others} | (usual or (responses[0][1] if responses else {}))

    def _without_secrets(self, arguments: Written) -> Written:
        return {key: it for key, it in arguments.items() if self._masked({key: it}) == {key: it}}

    async def _resource(self, listed: Written) -> Written:
        uri = text(listed.get("uri"))
        body = await self._ask(uri, resource=uri) or {}
        first = mapping(next(iter(sequence(body.get("contents"))), None))
        content = {key: as_literal(first[key]) for key in ("mimeType", "text", "blob") if key in first}
        return _described(listed, "uri", "mimeType") | content

    async def _prompt(self, listed: Written) -> Written:
        """Each argument is given a mark, and where the mark comes back, the argument goes."""
        name, declared = text(listed.get("name")), list(map(mapping, sequence(listed.get("arguments"))))
        marks = {text(it.get("name")): f"xq{number}argument" for number, it in enumerate(declared)}
        body = await self._ask(name, prompt=name, arguments=marks) or {}

        messages = []
        for message in map(mapping, sequence(body.get("messages"))):
            said = as_literal(text(mapping(message.get("content")).get("text")))
            for argument, mark in marks.items():
                said = said.replace(mark, placeholder_for(argument))
            messages += [{"role": message.get("role"), "text": said}] if said else []
        if "error" in body:
            self.notes.append(f'The prompt "{name}" refused made-up arguments, so it has no messages.')
        arguments = [_described(it, "required") for it in declared]
        return _described(listed) | {"arguments": arguments, "messages": messages}

    async def _ask(self, what: str, /, **asked: Json) -> Written | None:
        left_ms = (
            round((self._deadline - perf_counter()) * 1000) if self._deadline else self._target.timeout_ms
        )
        if left_ms <= 0:
            cause = "Time ran out."
        else:
            target = replace(self._target, timeout_ms=min(left_ms, self._target.timeout_ms))
            sent = await target.ask(self._pipeline, **asked)
            if sent.error and not isinstance(sent.error, NetworkError | RefusedError):
                raise sent.error
            if sent.reply and sent.reply.size <= _LARGEST_ANSWER:
                return mapping(self._masked(sent.reply.view.json))
            cause = sent.error.problem.message if sent.error else "It is larger than 1 MB."
        self.notes.append(f'The answer of "{what}" was not recorded. {cause}')
        return None

    def _masked(self, value: Json) -> Json:
        """By name, by known value and by shape, also in JSON that a text block holds."""

        def learning(said: str) -> str:
            for start, end in shape_spans(said):
                self._redactor.learn(said[start:end])
            return self._redactor.body(said)

        learn_credentials(value, self._redactor)
        return exact_json.loads(
            self._redactor.body(exact_json.dumps(exact_json.map_strings(value, learning)))
        )


def _described(listed: Written, *more: str) -> Written:
    return {key: listed[key] for key in ("name", "title", "description", *more) if key in listed}


def _answer_in(body: Written) -> Written:
    if error := mapping(body.get("error")):
        return {"error": text(error.get("message")), "code": error.get("code")}
    blocks, data = list(map(mapping, sequence(body.get("content")))), body.get("structuredContent")
    said = "\n".join(text(it.get("text")) for it in blocks)
    if body.get("isError"):
        return {"error": said}
    if len(blocks) == 1 and blocks[0].get("type") == "text":
        if data is None:
            return {"text": said}
        with suppress(ValueError):
            if exact_json.equal(exact_json.loads(said), data):
                return {"json": data}
    return {"content": blocks, "json": data}
