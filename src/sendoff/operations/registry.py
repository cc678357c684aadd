"""Every operation, and the tools that derive from them. A new module of operations is one line here."""

import json
from functools import cache
from importlib import import_module
from typing import Any

from sendoff.operations.catalogue import Tool
from sendoff.operations.definition import CHANGES, Effect, Operation, Usage
from sendoff.operations.schemas import input_schema, output_schema

_MODULES = (
    "guidance",
    "project",
    "items",
    "kinds",
    "searching",
    "problems",
    "settings",
    "window",
    "access",
    "connecting",
    "briefing",
    "collections",
    "requests",
    "calls",
    "graphql",
    "graphql_sending",
    "grpc",
    "editing",
    "credentials",
    "folders",
    "examples",
    "named_examples",
    "organising",
    "trash",
    "environments",
    "environment_editing",
    "environment_comparing",
    "cookies",
    "variables",
    "variable_analysis",
    "variable_edits",
    "collection_edits",
    "security",
    "secrets",
    "auth",
    "trust",
    "sending",
    "conversing",
    "realtime",
    "snippets",
    "running",
    "flow_running",
    "flow_terminal",
    "flow_history",
    "flow_scaling",
    "flow_timelines",
    "flow_linting",
    "flow_designing",
    "flow_viewing",
    "flow_editing",
    "flow_annotating",
    "flow_writing",
    "flow_organising",
    "suites",
    "deploying",
    "flow_exposing",
    "flow_webhooks",
    "pipelines",
    "past_runs",
    "presets",
    "load_tests",
    "monitors",
    "monitor_running",
    "evaluations",
    "evaluation_running",
    "evaluation_results",
    "evaluation_reviews",
    "drift",
    "drift_deciding",
    "drift_reproducing",
    "history",
    "responses",
    "figures",
    "certificates",
    "across_environments",
    "bodies",
    "updating",
    "importing",
    "exporting",
    "apis",
    "api_lint",
    "api_changes",
    "conformance",
    "generating",
    "generating_data",
    "fuzzing",
    "access_matrix",
    "arazzo",
    "api_publishing",
    "mcp_auto_testing",
    "mcp_mocks",
    "sandbox_hosting",
    "sandbox_faults",
    "scenarios",
    "capture",
    "capture_reading",
    "capture_rules",
    "capture_saving",
    "git_reading",
    "git_syncing",
    "git_resolving",
    "git_committing",
    "git_setup",
    "mcp_servers",
    "mcp_calling",
    "mcp_usage",
    "mcp_inspecting",
    "models",
    "model_setup",
    "assist",
    "assist_proposals",
    "datasets",
    "tokens",
    "traces",
)


_OF_OCCASIONAL_AREAS = (
    *("capture", "drift", "sandbox", "scenarios", "mcp_", "graphql", "grpc", "realtime", "model", "traces"),
    *(
        "generating",
        "fuzzing",
        "access_matrix",
        "arazzo",
        "evaluation",
        "load_tests",
        "monitor_running",
        "assist",
    ),
)
"""How the names of their modules begin."""


def import_everyday_operations() -> None:
    for name in _MODULES:
        if not name.startswith(_OF_OCCASIONAL_AREAS):
            import_module(f"sendoff.operations.areas.{name}")


def all_operations() -> list[Operation[Any, Any]]:
    modules = (import_module(f"sendoff.operations.areas.{name}") for name in _MODULES)
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Operation) and value.function.__module__ == module.__name__
    ]


@cache
def all_tools() -> list[Tool]:
    return [_tool(found, found.usage) for found in all_operations() if found.is_tool and found.usage]


def _tool(operation: Operation[Any, Any], usage: Usage) -> Tool:
    effects = operation.effects
    example = json.dumps(operation.example, ensure_ascii=False)
    return Tool(
        name=operation.name,
        module=operation.function.__module__,
        title=usage.title,
        summary=operation.summary,
        when=usage.when,
        description=(
            f"{operation.summary}\nWhen to use: {usage.when}\nWhen not: {usage.when_not}\n"
            f"Example: {operation.name} {example}"
        ),
        keywords=usage.keywords,
        input_schema=input_schema(operation.input),
        output_schema=output_schema(operation.output) if usage.declares_output else None,
        is_minimal=usage.minimal,
        is_read_only=not effects & CHANGES,
        is_destructive=bool(effects & (Effect.DESTROYS | Effect.SENDS)),
        reaches_out=Effect.SENDS in effects,
        holds_back=Effect.HOLDS_BACK in effects,
    )
