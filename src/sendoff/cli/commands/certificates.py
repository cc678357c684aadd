"""`sendoff certificate`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy

_STYLES = {"expired": "red", "untrusted": "red", "expiring": "yellow", "unverified": "dim", "valid": "green"}


@click.group()
def certificate() -> None:
    """List and check hosts' TLS certificates."""


@certificate.command("list")
@click.option(
    "--within", type=click.IntRange(0), metavar="DAYS", help="Only those that end this soon, or have."
)
@options.common
def list_(within: int | None, workspace: str | None, as_json: bool) -> None:
    """List the certificates seen so far, soonest to expire first."""
    from sendoff.cli.cells import local_time
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.certificates import HostCertificate
    from sendoff.operations.areas.certificates import list_certificates
    from sendoff.operations.paging import Page

    def show(page: Page[HostCertificate]) -> None:
        if not page.items:
            say("No HTTPS host has been called or checked." if within is None else "None ends that soon.")
            return
        rows = (
            (
                it.host,
                (it.state, _STYLES[it.state]),
                str(it.days_left),
                local_time(it.not_after),
                local_time(it.seen_at),
                it.issuer,
            )
            for it in page.items
        )
        show_table(("Host", "State", "Days left", "Expires", "Seen", "Issuer"), rows)

    page = Terminal.on(workspace).run_unpaged(list_certificates, {"within_days": within})
    finish(page, show, as_json=as_json)


@certificate.command()
@click.argument("host")
@click.option("--min-days", type=click.IntRange(0), metavar="N", help="Fail with fewer left. By default 14.")
@click.option("--collection", metavar="NAME", help="Use its variables, CA files and proxy.")
@options.environment
@options.network
@options.common
def check(
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
    **given: object,
) -> None:
    """Read a host's certificate now, and say whether it is trusted.

    HOST is a name, name:port or URL, and may use {{variables}}. Outside a workspace, it needs none.
    """
    from sendoff.cli.cells import show_verdict
    from sendoff.cli.display import remark, say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.certificates import CertificateCheck
    from sendoff.operations.areas.certificates import check_certificate

    def show(found: CertificateCheck) -> None:
        for name, value in found.certificate.facts() if found.certificate else ():
            say((f"{name:13}", "dim"), value)
        show_verdict(found.verdict, found.reason)
        if found.hint:
            remark(found.hint)

    names_an_item = given["collection"] or given["environment"] or "{{" in str(given["host"])
    terminal = Terminal.on_any(workspace, network, needs_one=bool(names_an_item))
    finish(terminal.run_given(check_certificate, given), show, as_json=as_json)


@certificate.command()
@click.argument("hosts", metavar="HOST…", nargs=-1, required=True)
@options.common
def forget(hosts: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    """Take hosts off the list, until they are next called or checked."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.certificates import forget_certificates

    gone = Terminal.on(workspace).run_given(forget_certificates, {"hosts": hosts})
    finish(gone, lambda _: say(f"Forgot {', '.join(known.host for known in gone.items)}."), as_json=as_json)
