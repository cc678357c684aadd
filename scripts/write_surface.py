"""Record Sendoff's commands, flags, tool arguments and result keys in tests/fixtures/surface.json.

It adds what is new, and refuses to record a change that could break a script or an agent.
"""

import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from sendoff.cli.main import sendoff
from sendoff.cli.newman_spelling import ReportingCommand, undeclared_flags
from sendoff.operations.registry import all_operations
from sendoff.operations.schemas import input_schema

REPOSITORY = Path(__file__).parents[1]
FILE = REPOSITORY / "tests" / "fixtures" / "surface.json"

Facts = dict[str, Any]
"""Of one place: `types` (without which it is any), `choices`, `minimum`, `default` and the like."""

Surface = dict[str, Facts]
"""By place, such as `sendoff send > --json` or `result of get_run > totals > checks`."""

Schema = dict[str, Any]

_BELOW = " > "
_RESULT = "result of "
_CLICKS_TYPES = {"integer": "integer", "float": "number", "boolean": "boolean"}


def present_surface() -> Surface:
    surface = dict(_of_command(sendoff, "sendoff"))
    commands = " ".join(
        file.read_text(encoding="utf-8") for file in REPOSITORY.glob("src/sendoff/cli/**/*.py")
    )
    named_by_commands = set(re.findall(r"\w+", commands))
    for operation in all_operations():
        if operation.is_tool:
            surface |= _of_schema(input_schema(operation.input), f"tool {operation.name}", {})
        if operation.is_tool or operation.name in named_by_commands:  # `--json` prints its result
            schema = operation.output.model_json_schema(mode="serialization")
            surface |= _of_schema(schema, _RESULT + operation.name, schema.get("$defs", {}))
    return surface


def recorded_surface() -> Surface:
    surface: Surface = json.loads(FILE.read_bytes()) if FILE.exists() else {}
    return surface


def breaks(old: Surface, new: Surface) -> list[str]:
    found = []
    for place, facts in old.items():
        if place in new:
            compare = _looser_result if place.startswith(_RESULT) else _stricter_input
            found += [f"{place} {change}" for change in compare(facts, new[place])]
        elif _above(place) in new or not _above(place):
            found.append(f"{place} is gone")

    added = (place for place in new if place not in old and not place.startswith(_RESULT))
    return found + [
        f"{it} is new and required" for it in added if new[it].get("required") and _above(it) in old
    ]


def _above(place: str) -> str:
    return place.rpartition(_BELOW)[0]


def _stricter_input(old: Facts, new: Facts) -> Iterator[str]:
    if not _covers(new.get("types"), old.get("types")):
        yield f"takes {new['types']}, and took {old.get('types', 'anything')}"
    if not _covers(new.get("choices"), old.get("choices")):
        yield "has fewer choices"
    if new.get("minimum", -math.inf) > old.get("minimum", -math.inf):
        yield "has a higher minimum"
    if new.get("maximum", math.inf) < old.get("maximum", math.inf):
        yield "has a lower maximum"
    if new.get("required") and not old.get("required"):
        yield "is now required"
    if old.get("repeats") and not new.get("repeats"):
        yield "can no longer be repeated"
    if new.get("default") != old.get("default") and not old.get("required"):
        yield "has another default"


def _looser_result(old: Facts, new: Facts) -> Iterator[str]:
    if not _covers(old.get("types"), new.get("types")):
        yield f"gives {new.get('types', 'anything')}, and gave {old['types']}"
    if "choices" in old and not _covers(new.get("choices"), old["choices"]):
        yield "has lost a value"
    if old.get("required") and not new.get("required"):
        yield "may now be left out"


def _covers(wide: list[Any] | None, narrow: list[Any] | None) -> bool:
    """None stands for everything."""
    if wide is None or narrow is None:
        return wide is None
    return all(it in wide or (it == "integer" and "number" in wide) for it in narrow)


def _of_command(command: click.Command, place: str) -> Iterator[tuple[str, Facts]]:
    yield place, {}
    arguments = [it for it in command.params if isinstance(it, click.Argument)]
    for parameter in command.params:
        is_option = parameter not in arguments
        names = (
            [*parameter.opts, *parameter.secondary_opts]
            if is_option
            else [f"#{arguments.index(parameter) + 1}"]
        )
        yield from ((place + _BELOW + name, _of_parameter(parameter)) for name in names)

    if isinstance(command, ReportingCommand):
        yield from ((place + _BELOW + flag, {}) for flag in undeclared_flags())
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if below := command.get_command(context, name):
                yield from _of_command(below, f"{place} {name}")


def _of_parameter(parameter: click.Parameter) -> Facts:
    kind = _CLICKS_TYPES.get(parameter.type.name.removesuffix(" range"))
    as_text = [kind] if kind else ["number", "string"]
    return _without_blanks(
        types=["switch"] if getattr(parameter, "is_flag", False) else as_text,
        choices=sorted(map(str, getattr(parameter.type, "choices", ()))),
        minimum=getattr(parameter.type, "min", None),
        maximum=getattr(parameter.type, "max", None),
        required=parameter.required,
        repeats=parameter.multiple or parameter.nargs < 0,
        default=parameter.to_info_dict()["default"] or None,
    )


def _of_schema(schema: Schema, place: str, definitions: Schema, *, is_required: bool = False) -> Surface:
    """A definition is left out of those that are handed down through it, which ends any cycle."""
    alternatives = list(_alternatives(schema, definitions))
    shapes = [shape for shape, _ in alternatives if shape.get("type") != "null"]
    values = [it.get("enum", [it["const"]] if "const" in it else None) for it in shapes]
    surface = {
        place: _without_blanks(
            types=all("type" in it for it in shapes) and sorted({it["type"] for it in shapes}),
            choices=all(values) and sorted({value for some in values for value in some}, key=str),
            minimum=schema.get("minimum"),
            maximum=schema.get("maximum"),
            default=not place.startswith(_RESULT) and (schema.get("default") or None),
            required=is_required and len(shapes) == len(alternatives),  # a result leaves out what is null
        )
    }
    for shape, others in alternatives:
        for name, below in shape.get("properties", {}).items():
            is_there = place.startswith(_RESULT) or name in shape.get("required", ())
            surface |= _of_schema(below, place + _BELOW + name, others, is_required=is_there)
        for key, name in (("items", "[]"), ("additionalProperties", "*")):
            if isinstance(shape.get(key), dict):
                surface |= _of_schema(shape[key], place + _BELOW + name, others)
    return surface


def _alternatives(schema: Schema, definitions: Schema) -> Iterator[tuple[Schema, Schema]]:
    if name := schema.get("$ref", "").rpartition("/")[2]:
        others = {key: value for key, value in definitions.items() if key != name}
        yield from _alternatives(definitions.get(name, {"type": "object"}), others)
    elif choices := schema.get("anyOf", schema.get("oneOf")):
        for choice in choices:
            yield from _alternatives(choice, definitions)
    else:
        yield schema, definitions


def _without_blanks(**facts: object) -> Facts:
    return {
        key: value for key, value in facts.items() if value is not None and value is not False and value != []
    }


def main() -> None:
    surface = present_surface()
    if found := breaks(recorded_surface(), surface):
        sys.exit("\n".join(["Nothing was written, since these would break what others have built:", *found]))

    lines = (
        f"{json.dumps(place)}:{json.dumps(surface[place], separators=(',', ':'))}"
        for place in sorted(surface)
    )
    FILE.parent.mkdir(exist_ok=True)
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
    print(f"Wrote {len(surface):,} places to {FILE}")


if __name__ == "__main__":
    main()
