"""What `--json` prints: the same envelope for every command, whether it worked or not."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from sendoff.model.errors import ExitCode, Problem

SCHEMA_VERSION = 1

_STATUSES = {ExitCode.PASSED: "ok", ExitCode.FINDINGS: "findings"}


def print_envelope(
    command: str,
    exit_code: ExitCode,
    data: object = None,
    errors: Sequence[Problem] = (),
    warnings: Sequence[str] = (),
) -> None:
    if isinstance(data, dict) and exit_code not in _STATUSES:
        errors = [_problem_in(data)]
    envelope = {
        "schemaVersion": SCHEMA_VERSION,
        "command": command,
        "status": _STATUSES.get(exit_code, "error"),
        "data": data,
        "errors": [asdict(error) for error in errors],
        "warnings": list(warnings),
    }
    click.echo(json.dumps(envelope, indent=2))


def _problem_in(data: dict[str, Any]) -> Problem:
    """Some results have no verdict of their own, such as that of several monitors."""
    code = f"verdict_{data['verdict'].lower()}" if "verdict" in data else "incomplete"
    return Problem(code, data.get("reason") or "Not all of it could be done.", "The data has the details.")


def command_name(context: click.Context) -> str:
    """`secret set` for `sendoff secret set`."""
    above = command_name(context.parent) if context.parent else ""
    return f"{above} {context.command.name}".strip() if context.parent else ""
