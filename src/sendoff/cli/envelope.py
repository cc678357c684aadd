"""What `--json` prints: the same envelope for every command, whether it worked or not."""

import json
from collections.abc import Sequence
from dataclasses import asdict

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
        errors = [
            Problem(f"verdict_{data['verdict'].lower()}", data.get("reason", ""), "The data has the details.")
        ]
    envelope = {
        "schemaVersion": SCHEMA_VERSION,
        "command": command,
        "status": _STATUSES.get(exit_code, "error"),
        "data": data,
        "errors": [asdict(error) for error in errors],
        "warnings": list(warnings),
    }
    click.echo(json.dumps(envelope, indent=2))


def command_name(context: click.Context) -> str:
    """`secret set` for `sendoff secret set`."""
    above = command_name(context.parent) if context.parent else ""
    return f"{above} {context.command.name}".strip() if context.parent else ""
