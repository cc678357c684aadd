"""`repeat` and `forEach`: what a step is done for, and the `$item`, `$index` and `$row` that it then sees."""

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import replace

from sendoff.engine.current_values import text_in
from sendoff.engine.options import Row
from sendoff.engine.variables import TypedText, Verbatim, typed_text
from sendoff.flows.values import Evaluator
from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import Redactor
from sendoff.safety.secrets import Secret

Cells = dict[str, str | Secret]


def items_in(listed: Json, evaluator: Evaluator) -> Iterator[str | Secret]:
    """`listed` is a list of templates, or one template that gives a list."""
    if not isinstance(listed, str):
        values = (evaluator.value("$item", item) for item in listed)
        yield from (value.text if isinstance(value, Verbatim) else value for value in values)
        return

    value = evaluator.value("$items", listed)
    items = _data_in(text_in(value))
    if not isinstance(items, list):
        hint = "Extract a list with a path that leads to it, such as $.items, or write the list out."
        raise UsageError("not_a_list", f"forEach needs a list, and {listed} does not hold one.", hint)
    for item in items:
        yield replace(value, value=typed_text(item)) if isinstance(value, Secret) else typed_text(item)


def as_items(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        yield typed_text(
            {name: cell.data if isinstance(cell, TypedText) else cell for name, cell in row.items()}
        )


def with_parts(name: str, whole: str | Secret, wanted: Set[str], redactor: Redactor) -> Cells:
    """`whole` under `name`, and those of its parts, such as `$item.address.city`, that are `wanted`."""
    cells: Cells = {name: whole}
    paths = [path for path in wanted if path.startswith(f"{name}.")]
    data = _data_in(whole.value if isinstance(whole, Secret) else whole) if paths else None
    for path in paths:
        with suppress(LookupError, TypeError, ValueError):  # it is then reported as not defined
            text = typed_text(_part_of(data, path.removeprefix(f"{name}.")))
            cells[path] = replace(whole, value=text) if isinstance(whole, Secret) else text

    for cell in cells.values():
        if isinstance(cell, Secret):
            redactor.learn(cell.value)
    return cells


def _part_of(data: Json, path: str) -> Json:
    if isinstance(data, dict) and path in data:  # a column's name may have a dot in it
        return data[path]
    for key in path.split("."):
        data = data[int(key) if isinstance(data, list) else key]
    return data


def _data_in(text: str) -> Json:
    try:
        return exact_json.loads(text)
    except ValueError:
        return None
