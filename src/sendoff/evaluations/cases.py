"""An evaluation's cases, each with a key that does not depend on where its row is."""

import asyncio
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from sendoff.engine.checks.answers.reading import passages_in
from sendoff.engine.datasets import Dataset, Row
from sendoff.engine.datasets.cells import cell_of
from sendoff.engine.session import Session
from sendoff.engine.variables import TypedText
from sendoff.flows.data import Datasets
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import UsageError, suggest
from sendoff.model.evaluations.document import ID_COLUMN, TAGS_COLUMN, Evaluation
from sendoff.model.flows.steps import DataSource
from sendoff.model.wording import comma_separated, shortened
from sendoff.safety.redaction import Redactor

_LONGEST_TITLE = 60
_HASH_LENGTH = 12
_ROWS_SAMPLED = 50


class Case(NamedTuple):
    key: str
    title: str
    number: int
    tags: list[str]
    row: Row


async def open_cases(session: Session, evaluation: Evaluation, network: NetworkPolicy) -> Dataset:
    if evaluation.dataset:
        source = DataSource(dataset=evaluation.dataset, query=evaluation.query)
        return await Datasets(session, session.workspace.tests, network).open(source)
    if not evaluation.cases:
        raise UsageError("empty_run", "The evaluation has no cases.", "Give it cases, or a dataset.")
    rows = ({name: cell_of(value) for name, value in case.items()} for case in evaluation.cases)
    return await asyncio.to_thread(Dataset, "Its list of cases", rows)


def cases_in(dataset: Dataset, key_columns: Sequence[str], redactor: Redactor) -> Iterator[Case]:
    """Rows that have no id and are alike are told apart by their order. Two with one id are a mistake."""
    if unknown := next((name for name in key_columns if name not in dataset.columns), None):
        message = f'The key "{unknown}" is no column of the cases.'
        raise UsageError("invalid_evaluation", message, suggest(unknown, dataset.columns))
    naming = key_columns or _called(ID_COLUMN, dataset.columns)
    tagging, telling = _called(TAGS_COLUMN, dataset.columns), _most_telling_first(dataset)

    keys, titles = Counter[str](), Counter[str]()
    for number, written in enumerate(dataset, start=1):
        row = {name: "" if _is_null(cell) else cell for name, cell in written.items()}
        if not any(cell.strip() for cell in row.values()):
            continue
        given = " / ".join(redactor.field(name, row[name].strip()) for name in naming if row.get(name))
        content = {
            name: cell
            for name, cell in row.items()
            if cell and not (name in tagging or name in redactor.names)
        }
        key = given or _hash_of(content)
        if given and key in keys:
            message = f'Two cases are both known as "{key}". The second is case {number}.'
            raise UsageError("invalid_evaluation", message, f"Give each its own {', '.join(naming)}.")

        words = given or next((redactor.field(it, content[it]) for it in telling if it in content), key)
        title = shortened(" ".join(words.split()), _LONGEST_TITLE)
        tags = [redactor.values(tag) for name in tagging for tag in _tags_in(row.get(name, ""))]
        yield Case(_numbered(key, keys), _numbered(title, titles), number, tags, row)


def _called(wanted: str, columns: Iterable[str]) -> list[str]:
    return [name for name in columns if name.strip().casefold() == wanted][:1]


def _most_telling_first(dataset: Dataset) -> list[str]:
    """Its columns. One that many cases share, such as a category, would make a poor title."""
    sample = list(islice(dataset, _ROWS_SAMPLED))
    return sorted(dataset.columns, key=lambda name: -len({row.get(name) for row in sample}))


def _is_null(cell: str) -> bool:
    """Its text would be the word `null`, which a check could take for a context."""
    return isinstance(cell, TypedText) and cell.data is None


def _hash_of(content: Row) -> str:
    """The same on a machine whose git has changed the file's line endings."""
    cells = {name: cell.splitlines() for name, cell in content.items()}
    return sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:_HASH_LENGTH]


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} ({seen[name]})"


def _tags_in(cell: str) -> list[str]:
    return list(comma_separated(*passages_in(cell)))
