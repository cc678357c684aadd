"""The skill: a playbook that tells an agent how to work with Sendoff."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.disk import with_home

SkillState = Literal["missing", "current", "different"]


def skill_text() -> str:
    return files("sendoff.onboarding").joinpath("SKILL.md").read_text(encoding="utf-8")


def skill_file(skills_folder: str = "") -> Path:
    """By default, where Claude Code looks for a user's own skills."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    folder = with_home(skills_folder) if skills_folder else claude / "skills"
    return folder.absolute() / "sendoff" / "SKILL.md"


def state_of(file: Path, limits: Limits) -> SkillState:
    if not os.path.lexists(file):
        return "missing"
    is_same = disk.read_bytes(file, limits).splitlines() == skill_text().encode().splitlines()
    return "current" if is_same else "different"
