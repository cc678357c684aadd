"""The process in which Schemathesis runs. It is given schemas, and knows no address and no credential.

Each line in is an order. Each line out is a case, until one says that the order is done.
"""

import json
import sys
from contextlib import suppress
from itertools import islice
from typing import Any

import hypothesis
import schemathesis
from schemathesis import GenerationMode
from schemathesis.generation.hypothesis import setup
from schemathesis.specs.openapi import _hypothesis


def adapt() -> None:
    """Its short cut calls a method that jsonschema-rs has since dropped. None makes it take its usual way."""
    _hypothesis._canonical_strategy_or_none = lambda *_, **__: None


def main() -> None:
    setup()
    adapt()
    for line in sys.stdin.buffer:
        problem = ""
        try:
            _generate(**json.loads(line))
        except Exception as error:  # a schema can defeat it in many ways, and the next may not
            problem = str(error).strip().partition("\n")[0] or type(error).__name__
        _write({"done": problem})


def _generate(schema: Any, definitions: Any, seed: int, random_cases: int, most_boundaries: int) -> None:
    operation = _operation_taking(schema, definitions)
    config = operation.schema.config.generation
    for mode in GenerationMode:  # each has its share, or a large schema would use all on valid ones
        boundaries = operation.schema.iter_coverage_cases(
            operation, generation_modes=[mode], generation_config=config
        )
        for case in islice(boundaries, most_boundaries // 2):
            _report(case)

    invalid = random_cases // 2
    for mode, count in (
        (GenerationMode.POSITIVE, random_cases - invalid),
        (GenerationMode.NEGATIVE, invalid),
    ):
        if count:
            _draw(operation.as_strategy(generation_mode=mode), count, seed)


def _operation_taking(schema: Any, definitions: Any) -> Any:
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    document = {
        "openapi": "3.1.0",
        "info": {"title": "Cases", "version": "1"},
        "paths": {"/": {"post": {"requestBody": body, "responses": {}}}},
        "$defs": definitions,
    }
    # Without a config it would look for a schemathesis.toml, whose hooks are code.
    return schemathesis.openapi.from_dict(document, config=schemathesis.Config())["/"]["POST"]


def _draw(strategy: hypothesis.strategies.SearchStrategy[Any], count: int, seed: int) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def each(case: Any) -> None:
        _report(case)

    each()


def _report(case: Any) -> None:
    if case.method.upper() == "POST" and isinstance(case.body, dict):
        with suppress(TypeError, ValueError):  # JSON has no bytes and no NaN
            _write({"case": case.body})


def _write(message: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(message, allow_nan=False) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    main()
