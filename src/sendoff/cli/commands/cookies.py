"""`sendoff cookie`."""

from typing import TYPE_CHECKING, Any, NoReturn

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.cookies import DeleteCookies, JarContents, KeptCookie

_jar = options.combined(
    options.environment,
    click.option(
        "--as", "sender", default="", metavar="SENDER", help="The jar of an auth provider's sender."
    ),
    options.common,
)
_VOLATILE = "This machine has no keyring, so the cookie is gone when this command ends."


@click.group()
def cookie() -> None:
    """See, set and delete the cookies that each environment keeps."""


@cookie.command("list")
@click.option("--values", "with_values", is_flag=True, help="Show their values too, which are secrets.")
@_jar
def list_(workspace: str | None, as_json: bool, **choice: Any) -> None:
    """List a jar's cookies by domain."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.cookies import ListCookies, list_cookies

    finish(Terminal.on(workspace).run(list_cookies, ListCookies(**choice)), _show, as_json=as_json)


@cookie.command("set")
@click.argument("domain")
@click.argument("name")
@click.option("--path", default="/", help="It goes to this path and below. By default /.")
@click.option("--expires", default="", metavar="TIME", help="Such as 2035-01-31. By default never.")
@click.option("--secure", is_flag=True, help="Send it only over HTTPS, or to this machine.")
@click.option("--http-only", is_flag=True, help="Mark it HttpOnly.")
@click.option("--subdomains", is_flag=True, help="Send it to the domain's subdomains too.")
@_jar
def set_(environment: str | None, sender: str, workspace: str | None, as_json: bool, **fields: Any) -> None:
    """Keep a cookie, whose value is typed at a prompt or piped in."""
    from sendoff.cli.terminal import Terminal, finish, read_secret
    from sendoff.model.cookies import CookieFields
    from sendoff.operations.areas.cookies import SetCookie, set_cookie

    terminal, value = Terminal.on(workspace), read_secret(fields["name"])
    arguments = SetCookie(environment=environment, sender=sender, cookie=CookieFields(**fields), value=value)
    jar = terminal.run(set_cookie, arguments)
    finish(jar, _show, as_json=as_json, warnings=[_VOLATILE] if jar.is_volatile else [])


@cookie.command()
@click.argument("domain")
@click.argument("name", default="")
@_jar
def delete(workspace: str | None, as_json: bool, **choice: Any) -> None:
    """Delete a domain's cookies, or only the one called NAME."""
    from sendoff.operations.areas.cookies import DeleteCookies

    if not choice["domain"]:
        raise click.UsageError("Name a domain. `sendoff cookie clear` deletes those of all.")
    _delete(DeleteCookies(**choice), workspace, as_json)


@cookie.command()
@_jar
def clear(workspace: str | None, as_json: bool, **choice: Any) -> None:
    """Empty a jar."""
    from sendoff.operations.areas.cookies import DeleteCookies

    _delete(DeleteCookies(**choice), workspace, as_json)


def _delete(choice: "DeleteCookies", workspace: str | None, as_json: bool) -> NoReturn:
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.cookies import delete_cookies

    gone = Terminal.on(workspace).run(delete_cookies, choice)
    finish(gone, lambda _: say(f"Deleted {counted(gone.deleted, 'cookie')}."), as_json=as_json)


def _show(jar: "JarContents") -> None:
    from sendoff.cli.display import say, show_table

    if jar.cookies:
        show_table(("Domain", "Name", "Value", "Path", "Expires", "Flags"), map(_row, jar.cookies))
    else:
        say("There are no cookies in this jar.")


def _row(kept: "KeptCookie") -> tuple[str, ...]:
    value = "***" if kept.value is None else kept.value
    return kept.domain, kept.name, value, kept.path, kept.expires or "never", ", ".join(kept.flags)
