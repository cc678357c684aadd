"""What the tools that generate files share: their arguments, their result, and the way to the disk."""

from pydantic import Field

from sendoff.contracts.generating.landing import GeneratedFile, Landing
from sendoff.contracts.generating.variables import Wanted
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import Confirmable
from sendoff.operations.consent import obtain_consent
from sendoff.operations.definition import Context, Effect

__all__ = ["GeneratedFile", "Wanted"]

GENERATES = Effect.WRITES | Effect.DESTROYS | Effect.ASKS
"""The drafting is done on a thread, since a large document takes seconds."""


class Generates(Confirmable, NamesApi):
    overwrite: bool = Field(default=False, description="Replace files that differ, with consent.")
    dry_run: bool = Field(default=False, description="Only say what would be written.")


class Generated(Model):
    is_written: bool = False
    files: list[GeneratedFile]
    variables: list[Wanted] = []
    """What the files leave to the environment."""

    environment: str | None = None
    """One that has a place for each of them."""

    environment_ref: Ref | None = None
    is_environment_changed: bool | None = None
    notes: list[str] = []
    hint: str | None = None


async def land(
    context: Context, tool: str, arguments: Generates, landing: Landing, notes: list[str]
) -> Generated:
    report = _report_of(landing, notes)
    if arguments.dry_run:
        return report

    replaced = landing.replaced
    loss = f"replace {replaced[0] if len(replaced) == 1 else counted(len(replaced), 'file')}"
    if replaced and not context.caller.is_supervised:
        await obtain_consent(context, tool, loss, arguments, lambda: report)
    proposal = Writing(
        action=context.session.redactor.text(loss) if replaced else tool.replace("_", " "),
        lacks_consent=bool(replaced) and not arguments.confirm,
    )
    await write_once_approved(context, proposal, lambda within: landing.carry_out(within.session))
    if not report.environment:
        return report.replace(is_written=True)
    environment = context.workspace.environments.find(report.environment)
    return report.replace(
        is_written=True, environment_ref=Ref(kind="environment", environment_id=environment.id)
    )


def _report_of(landing: Landing, notes: list[str]) -> Generated:
    wanted, environment, is_changed = landing.provision
    if environment and is_changed:
        about = f'The environment "{environment.name}" is for these files.'
        notes = [f"{about} Check its baseUrl before a run, which creates and deletes things.", *notes]

    hints = []
    if kept := sum(it.change == "kept" for it in landing.files):
        hints.append(f"Kept {counted(kept, 'file')} with other content, which overwrite would replace.")
    if empty := [it.name for it in wanted if it.has_value is False]:
        hints.append(f"Set {', '.join(empty)}.")
    if secrets := [it.name for it in wanted if it.is_secret]:
        hints.append(f"A person saves {', '.join(secrets)} with `sendoff secret set`, if that is not done.")
    return Generated(
        files=landing.files,
        variables=wanted,
        environment=environment.name if environment else None,
        is_environment_changed=is_changed or None,
        notes=notes,
        hint=" ".join(hints) or None,
    )
