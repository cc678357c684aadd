"""What agents read before they work: AGENTS.md in the workspace, and the skill in the user's folder."""

from typing import Annotated

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.onboarding import instructions
from sendoff.onboarding.briefing import write_briefing
from sendoff.onboarding.instructions import Status, TargetName
from sendoff.onboarding.skill import SkillState, skill_file, skill_text, state_of
from sendoff.operations.areas.guidance import file_format
from sendoff.operations.arguments import Arguments, Confirmable, Decoded
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.workspace import disk


class AgentsInit(Confirmable):
    targets: Annotated[list[TargetName], Decoded] = Field(
        default=[], description="Beside AGENTS.md: claude for CLAUDE.md, cursor for a Cursor rule."
    )
    dry_run: bool = Field(default=False, description="Say what would be written, and write nothing.")
    force: bool = Field(default=False, description="Also write a file whose markers are broken.")


class InstructionFile(Model):
    path: str
    status: Status
    reason: str | None
    broken_markers: bool | None


class Instructions(Model):
    written: bool
    dry_run: bool
    files: list[InstructionFile]
    text: str | None
    """In a dry run, Sendoff's part of AGENTS.md."""

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if any(file.status == "skipped" for file in self.files) else ExitCode.PASSED


def _markers_mended(context: Context, arguments: AgentsInit) -> str | None:
    if arguments.dry_run or not arguments.force:
        return None
    return "write over broken markers, dropping stray ones and all the text between each pair"


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Write AGENTS.md",
        when="coding agents should find instructions in this workspace, or its collections have changed.",
        when_not="to learn how Sendoff works yourself; use sendoff_guide.",
        keywords="claude.md cursor rule instructions onboard set up refresh coding assistant",
    ),
    consent=_markers_mended,
    example={"targets": ["claude", "cursor"]},
)
async def agents_init(context: Context, arguments: AgentsInit) -> Instructions:
    """Writes AGENTS.md from the workspace as it is now, and if asked CLAUDE.md and a Cursor rule.

    Only the part between Sendoff's markers changes. If one file is skipped, none is written.
    """
    session = context.session
    briefing = write_briefing(session, file_format())
    with session.workspace.store.lock():
        changes = instructions.plan(session, briefing, arguments.targets, force=arguments.force)
        if not arguments.dry_run:
            instructions.apply(session, changes)

    return Instructions(
        written=not arguments.dry_run and any(change.content for change in changes),
        dry_run=arguments.dry_run,
        files=[
            InstructionFile(
                path=it.location,
                status=it.status,
                reason=it.reason,
                broken_markers=it.has_broken_markers or None,
            )
            for it in changes
        ],
        text=briefing if arguments.dry_run else None,
    )


class NamesSkills(Arguments):
    folder: str = ""
    """The folder in which an agent keeps its skills. By default it is Claude Code's."""


class Skill(Model):
    text: str
    path: str
    state: SkillState


@operation(Effect.READS | PERSON_UNMASKED, example={"folder": "skills"})
async def open_skill(context: Context, arguments: NamesSkills) -> Skill:
    """Gives SKILL.md, where it is installed, and whether the file there is this one."""
    file = skill_file(arguments.folder)
    return Skill(text=skill_text(), path=str(file), state=state_of(file, context.session.limits))


class InstallSkill(Confirmable, NamesSkills):
    pass


def _skill_replaced(context: Context, arguments: InstallSkill) -> str | None:
    file = skill_file(arguments.folder)
    is_different = state_of(file, context.session.limits) == "different"
    return f"replace {file}, with any edits of yours" if is_different else None


@operation(
    Effect.WRITES | Effect.DESTROYS | PERSON_UNMASKED,
    consent=_skill_replaced,
    example={"folder": "skills"},
)
async def install_skill(context: Context, arguments: InstallSkill) -> Skill:
    """Writes SKILL.md into an agent's folder of skills."""
    disk.write_atomically(skill_file(arguments.folder), skill_text().encode())
    return await open_skill.function(context, arguments)
