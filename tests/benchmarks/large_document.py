"""An OpenAPI document at the size that `BENCHMARK_SCALE` asks for."""

import json
from pathlib import Path
from typing import Any

from tests.benchmarks.scale import SCALE

_SCHEMAS = "#/components/schemas/"


def scaled(file: Path, folder: Path) -> Path:
    """Each further copy has paths, operations and schemas of its own, so that no work is shared."""
    if SCALE == 1:
        return file
    text = file.read_text(encoding="utf-8")
    document = json.loads(text)
    for number in range(1, SCALE):
        _add_copy(document, text, f"Copy{number}")
    (larger := folder / "large.json").write_text(json.dumps(document, indent=2))
    return larger


def _add_copy(document: dict[str, Any], text: str, prefix: str) -> None:
    text = text.replace(_SCHEMAS, _SCHEMAS + prefix).replace('"operationId": "', f'"operationId": "{prefix}')
    copy = json.loads(text)
    document["paths"] |= {f"/{prefix}{path}": item for path, item in copy["paths"].items()}
    schemas = copy["components"]["schemas"]
    document["components"]["schemas"] |= {prefix + name: schema for name, schema in schemas.items()}
