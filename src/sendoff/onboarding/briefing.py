"""The text of AGENTS.md. It has no value and no path of this machine, so it can be committed."""

import re
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from sendoff.engine.session import Session
from sendoff.model.errors import ExitCode
from sendoff.model.wording import counted

_MOST_LISTED = 50
_LONGEST_NAME = 120


def write_briefing(session: Session, file_format: str) -> str:
    workspace = session.workspace

    def named(name: str) -> str:
        return _code(session.redactor.text(name))

    collections = (
        f"{named(node.name)} in {named(node.location)}, with {counted(len(node.requests()), 'request')}"
        for node in workspace.collections.outline()
    )
    environments = (
        named(file.environment.name) + (" (**production**)" if file.environment.production else "")
        for file in workspace.environments.files()
    )
    template = Template(files("sendoff.onboarding").joinpath("briefing.md").read_text(encoding="utf-8"))
    return template.substitute(
        name=named(workspace.manifest().name),
        collections=_listed(collections),
        environments=_listed(environments),
        tests=_listed(map(named, workspace.tests.locations())),
        presets=_listed(named(file.name) for file in workspace.presets.files()),
        exit_codes="\n".join(f"| {code.value} | {code.meaning} |" for code in ExitCode),
        file_format=file_format,
    ).strip()


def _listed(items: Iterable[str]) -> str:
    lines = [f"  - {item}" for item in items]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"  - and {len(lines) - _MOST_LISTED:,} more"]
    return "".join(f"\n{line}" for line in lines) or " none yet"


def _code(name: str) -> str:
    """On one line and in a code span, a name can be neither a marker, nor markup, nor an `@file` import."""
    printable = "".join(character if character.isprintable() else " " for character in name)
    text = " ".join(printable.replace("<!--", "<! --").split())[:_LONGEST_NAME] or "(no name)"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"
