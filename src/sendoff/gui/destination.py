"""Where in the app one can go. Tabs, links, Quick Open and the restored window all speak of these."""

from typing import Literal

from sendoff.model.attention import Finding
from sendoff.model.base import Model
from sendoff.model.refs import Ref

Screen = Literal[
    "item",
    "new request",
    "runner",
    "test runner",
    "load test",
    "test history",
    "flaky tests",
    "home",
    "health",
    "across environments",
    "replace",
    "review",
    "usages",
    "import",
    "update",
    "published tools",
    "api changes",
    "export",
    "mcp mock",
    "capture",
    "drift",
    "assist",
    "proposals",
    "sandbox",
    "matrix",
    "cookies",
    "git",
    "commits",
    "trace",
    "trash",
    "settings",
    "models",
]

_SCREENS_OF_FINDINGS: dict[str, Screen] = {"api": "api changes", "test": "test history", "drift": "drift"}


def screen_for(finding: Finding) -> Screen:
    """Where what needs attention can be seen."""
    return _SCREENS_OF_FINDINGS.get(finding.kind, "item")


class Destination(Model):
    screen: Screen = "item"
    ref: Ref | None = None
    """The item itself, the place that a run or a new request is for, or the send that one copies."""

    protocol: str | None = None
    """For a new request, the label of its protocol."""

    task: str | None = None
    """For Assist, which of its tasks."""

    row: int | None = None
    """For a test's history, the data row that it opens at."""
