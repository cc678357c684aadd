"""`sendoff security`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.display import Line
    from sendoff.operations.areas.security import Finding, SecurityFindings


@click.command()
@click.argument("collection", default="")
@click.option(
    "--fix", is_flag=True, help="Move typed credentials to the keyring, and turn TLS checks back on."
)
@options.yes
@options.common
def security(collection: str, fix: bool, confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Find typed-in credentials, secrets in URLs, plain HTTP and turned-off TLS checks.

    It looks at a COLLECTION, or at all, and at the environments. Nothing is sent.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.operations.areas.security import FixFindings, fix_security_findings, security_review

    terminal = Terminal.on(workspace)
    review = terminal.run_unpaged(security_review, {"collection": collection})
    ids = [finding.id for finding in review.items if fix and finding.fix]
    show_preview(review, _show, is_all=not ids, as_json=as_json)

    fixed = terminal.run(fix_security_findings, FixFindings(collection=collection, ids=ids, confirm=confirm))
    finish(fixed, lambda _: say(fixed.summary), as_json=as_json)


def _show(review: "SecurityFindings") -> None:
    from sendoff.cli.display import say
    from sendoff.cli.places import show_judged, show_places
    from sendoff.model.wording import counted

    show_places(sorted(review.items, key=lambda finding: finding.file), _describe)
    for advice in dict.fromkeys(finding.advice for finding in review.items):
        say((advice, "dim"))
    fixable = sum(bool(finding.fix) for finding in review.items)
    sizes = f"{counted(len(review.items), 'finding')} in {counted(review.requests, 'request')}"
    show_judged(review, f"{sizes}, of which --fix takes {fixable:,}." if fixable else f"{sizes}.")


def _describe(finding: "Finding") -> "Line":
    style = "red" if finding.severity == "high" else "yellow"
    return [(f"{finding.severity:<8}", style), (f"{finding.field}: ", "dim"), finding.message]
