"""Every command, by name. Its module is imported only when it is wanted."""

from collections.abc import Iterator, MutableMapping
from importlib import import_module
from typing import Any

import click

_COMMANDS = {
    "activity": "figures:activity",
    "agent-info": "agent_info:agent_info",
    "agents": "agents:agents",
    "ai": "assist:ai",
    "allow": "allow:allow",
    "api": "apis:api",
    "attention": "figures:attention",
    "auth": "auth:auth",
    "call": "call:call",
    "capture": "capture:capture",
    "certificate": "certificates:certificate",
    "ci": "pipelines:ci",
    "compare": "comparing:compare",
    "completion": "completion:completion",
    "connect": "connect:connect",
    "cookie": "cookies:cookie",
    "dataset": "datasets:dataset",
    "demo": "demo:demo",
    "doctor": "doctor:doctor",
    "drift": "drift:drift",
    "env": "environments:environment",
    "eval": "evaluations:eval_",
    "example": "examples:example",
    "export": "exporting:export",
    "failures": "figures:failures",
    "flow": "flows:flow",
    "flows": "deploying:exposed",
    "git": "git:git",
    "graphql": "graphql:graphql",
    "grpc": "grpc:grpc",
    "health": "figures:health",
    "history": "history:history",
    "import": "importing:import_",
    "init": "init:init",
    "item": "items:item",
    "lint": "testing:lint",
    "load": "load:load",
    "mcp": "mcp:mcp",
    "mcp-server": "mcp_server:mcp_server",
    "mock": "sandboxes:mock",
    "model": "models:model",
    "monitor": "monitors:monitor",
    "open": "opening:open_",
    "preset": "presets:preset",
    "replace": "collection_edits:replace",
    "report": "report:report",
    "request": "requests:request",
    "run-collection": "run_collection:run_collection",
    "runs": "past_runs:runs",
    "sandbox": "sandboxes:sandbox",
    "search": "searching:search",
    "secret": "secrets:secret",
    "security": "security:security",
    "send": "send:send",
    "serve": "serving:serve",
    "settings": "settings:settings",
    "snippet": "snippet:snippet",
    "test": "testing:test",
    "tidy": "collection_edits:tidy",
    "timing": "figures:timing",
    "trace": "traces:trace",
    "trash": "trash:trash",
    "trust": "trust:trust",
    "value": "values:value",
    "variable": "variables:variable",
}
_MORE_OF_A_GROUP = {
    "api": ("api_changes", "api_generating", "api_publishing", "api_trials", "arazzo"),
    "flow": ("deploying", "flow_edits", "flow_results"),
    "mcp": ("mcp_calls", "mcp_mocks", "mcp_servers", "mcp_testing"),
    "sandbox": ("scenarios",),
}
"""Modules whose `COMMANDS` belong to a group that another one defines."""


class CommandTable(MutableMapping[str, click.Command]):
    def __init__(self) -> None:
        self._entries: dict[str, str | click.Command] = dict(_COMMANDS)

    def __getitem__(self, name: str) -> click.Command:
        if isinstance(entry := self._entries[name], str):
            entry = self._entries[name] = _load(name, entry)
        return entry

    def __setitem__(self, name: str, command: click.Command) -> None:
        self._entries[name] = command

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def _load(name: str, target: str) -> click.Command:
    module, _, function = target.partition(":")
    command: click.Command = _member(module, function)
    if isinstance(command, click.Group):
        for other in _MORE_OF_A_GROUP.get(name, ()):
            for subcommand in _member(other, "COMMANDS"):
                command.add_command(subcommand)
    return command


def _member(module: str, name: str) -> Any:
    return getattr(import_module(f"sendoff.cli.commands.{module}"), name)
