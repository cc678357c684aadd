"""Write the JSON Schemas of Sendoff's files, from the models that read them. Run it after changing one."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from sendoff.contracts.access.rules import Rules
from sendoff.mcp_testing.mocks.document import Mock
from sendoff.model.calls import CALL_TYPES
from sendoff.model.documents import Environment, Examples, Folder, Manifest, Request
from sendoff.model.drift import BaselineFile
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.flows.files import FILE_ONLY_KEYS, Flow, Suite
from sendoff.model.flows.step_types import STEP_TYPES
from sendoff.model.monitors import Monitor
from sendoff.model.scenarios import Scenario
from sendoff.model.settings import UserSettings
from sendoff.model.setups import Preset

FOLDER = Path(__file__).parents[1] / "src" / "sendoff" / "schemas"
MODELS: dict[str, tuple[str, type[BaseModel]]] = {
    "request": ("A Sendoff request", Request),
    "folder": ("A Sendoff collection or folder", Folder),
    "examples": ("The saved responses of a Sendoff request", Examples),
    "environment": ("A Sendoff environment", Environment),
    "preset": ("A Sendoff run preset", Preset),
    "test": ("A Sendoff test file", Flow),
    "suite": ("A Sendoff suite of test files", Suite),
    "monitor": ("A Sendoff monitor", Monitor),
    "evaluation": ("A Sendoff evaluation", Evaluation),
    "baselines": ("What an upstream is known to answer", BaselineFile),
    "access": ("Who may call the endpoints of an API", Rules),
    "mcp-mock": ("A mock MCP server", Mock),
    "scenario": ("A scenario for a Sendoff sandbox", Scenario),
    "workspace": ("A Sendoff workspace", Manifest),
    "settings": ("A person's own Sendoff settings", UserSettings),
}


class AsWritten(GenerateJsonSchema):
    """Describes what a person may write, which is looser than what the models hold."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": ["string", "number", "boolean", "null"]}  # `8080` needs no quotes

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [self.generate_inner(choice) for choice in schema["choices"].values()]}

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        """A key that may be left out may also be left blank."""
        inner = self.generate_inner(schema["schema"])
        choices = inner.get("anyOf", [inner])
        takes_null = any(not choice or "null" in choice.get("type", ()) for choice in choices)
        return inner if takes_null else {"anyOf": [*choices, {"type": "null"}]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _or_one_step(flow: JsonSchemaValue) -> JsonSchemaValue:
    """A file may also be a step itself, with the file's own keys beside the step's."""
    definitions = flow.pop("$defs")
    own = {key: flow["properties"][key] for key in FILE_ONLY_KEYS}
    steps = []
    for model in STEP_TYPES.values():
        step, place = definitions[model.__name__], f"#/$defs/{model.__name__}/properties"
        properties = {key: {"$ref": f"{place}/{key}"} for key in step["properties"]}
        steps.append(step | {"properties": properties | own})
    return {"$defs": definitions, "anyOf": [flow, *steps]}


def _or_a_call(request: JsonSchemaValue) -> JsonSchemaValue:
    """A request's file may be of any protocol."""
    definitions, kinds = request.pop("$defs"), [request]
    for model in CALL_TYPES.values():
        kinds.append(call := model.model_json_schema(schema_generator=AsWritten))
        definitions |= call.pop("$defs")
        call["anyOf"] = [{"required": [key]} for key in ("type", *model.marks)]
        for name in model.unused:
            del call["properties"][model.model_fields[name].alias or name]
    request["properties"]["type"] = {"const": "http"}
    return {"$defs": definitions, "anyOf": kinds}


def schema_texts() -> dict[str, str]:
    """The content of each file, by its name."""
    texts = {}
    for name, (title, model) in MODELS.items():
        schema = model.model_json_schema(schema_generator=AsWritten)
        if model is Flow:
            schema = _or_one_step(schema)
        elif model is Request:
            schema = _or_a_call(schema)
        document = {"$schema": AsWritten.schema_dialect, **schema, "title": title}
        texts[f"{name}.json"] = json.dumps(document, indent=2) + "\n"
    return texts


if __name__ == "__main__":
    for file_name, text in schema_texts().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8", newline="\n")
        print(f"Wrote {FOLDER / file_name}")
