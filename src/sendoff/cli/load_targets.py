"""From the words and flags of `sendoff load` to a workspace, and a test's setup in it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import click

from sendoff.cli import flow_paths
from sendoff.cli.terminal import Terminal, is_file, locate_file
from sendoff.model.caller import NetworkPolicy
from sendoff.model.exact_json import Json
from sendoff.model.load.setup import PersonalChoices
from sendoff.model.settings import HttpSettings
from sendoff.model.targets import is_address
from sendoff.operations.areas.load_tests import PersonsLoadTest
from sendoff.operations.arguments import parse_arguments
from sendoff.operations.load_arguments import LoadChoices, target_named

_FLOW_SUFFIXES = (".yaml", ".yml", ".json")


class _Aim(NamedTuple):
    terminal: Terminal
    arguments: Mapping[str, Json]
    loose_folder: Path | None = None


def read_flags(flags: Mapping[str, Any]) -> tuple[Terminal, PersonsLoadTest]:
    aim = _aim(flags)
    workspace = aim.terminal.dispatcher.session.workspace
    given = {name: value for name, value in flags.items() if name in LoadChoices.model_fields}
    given |= {
        "grpc": None,
        "headers": [{"name": name, "value": value.strip()} for name, value in flags["headers"]],
        "variables": dict(flags["variables"]),
        "thresholds": list(flags["thresholds"]),
        **aim.arguments,
    }

    data_file = locate_file(flags["data"], flags["workspace"]).resolve() if flags["data"] else None
    if data_file and not is_file(data_file):
        data_file = None  # the workspace may know it
    elif data_file and data_file.is_relative_to(workspace.root):
        given["data"] = data_file.relative_to(workspace.root).as_posix()

    choices = PersonalChoices(
        **{name: flags[name] for name in ("allow_remote", "trust_scripts", "workers") if name in flags},
        settings=HttpSettings(timeout=flags["timeout"], verify_tls=False if flags["insecure"] else None),
        data_file=data_file,
        loose_folder=aim.loose_folder,
    )
    setup = parse_arguments(LoadChoices, given).setup(workspace)
    return aim.terminal, PersonsLoadTest(setup=setup, choices=choices)


def _aim(flags: Mapping[str, Any]) -> _Aim:
    first, second, workspace = flags["first"], flags["second"], flags["workspace"]
    network = flags.get("network", NetworkPolicy())
    if (first is None) == (flags["preset"] is None):
        raise click.UsageError("Give a URL, something saved or --preset, and only one of them.")
    if (flags["protos"] and not flags["grpc"]) or (flags["grpc"] and (second or not first)):
        raise click.UsageError("--grpc goes with one HOST:PORT, and --proto goes with --grpc.")
    if first is None:
        return _Aim(Terminal.on(workspace, network), {})

    before, target = (first, second) if second is not None else ("", first)
    if not before and target.lower().endswith(_FLOW_SUFFIXES) and is_file(Path(target)):
        located = flow_paths.locate([target], workspace, network, needs_workspace=bool(flags["environment"]))
        return _Aim(located.terminal, {"test_file": located.paths[0]}, located.folder)
    if not (flags["grpc"] or is_address(target)):
        terminal = Terminal.on(workspace, network)
        return _Aim(terminal, target_named(terminal.dispatcher.session.workspace, before, target))

    terminal = Terminal.on_any(workspace, network, needs_one=bool(flags["environment"] or flags["protos"]))
    if not flags["grpc"]:
        return _Aim(terminal, {"url": target, "method": before or flags["method"]})
    call = {"target": target, "method": flags["grpc"], "message": flags["body"], "protos": [*flags["protos"]]}
    return _Aim(terminal, {"grpc": call, "body": None})
