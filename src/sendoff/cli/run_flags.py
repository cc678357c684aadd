"""The flags of the commands that run things. Where Newman has a flag for something, it is spelt the same."""

from collections.abc import Callable

import click

from sendoff.cli import options
from sendoff.cli.options import F


def _milliseconds(flag: str, meaning: str) -> Callable[[F], F]:
    """Newman lets the number be left out."""
    return click.option(flag, type=click.IntRange(0), is_flag=False, flag_value=0, metavar="MS", help=meaning)


def _file(flag: str, meaning: str) -> Callable[[F], F]:
    return click.option(flag, metavar="FILE", help=meaning)


def _switch(flag: str, meaning: str) -> Callable[[F], F]:
    return click.option(flag, is_flag=True, help=meaning)


query = click.option("--query", default="", metavar="SQL", help="The rows to take from a database.")
shard = click.option("--shard", default="", metavar="I/N", help="Only this share of the run.")


def identity(command: F) -> F:
    return options.combined(
        click.option("--as", "sender", default="", metavar="SENDER", help="The identity to send as."),
        _switch("--trust-scripts", "Let every script read secrets."),
    )(command)


def bounds(command: F) -> F:
    return options.combined(
        _milliseconds("--timeout", "A limit for the whole run."),
        _milliseconds("--timeout-request", "By default 30000; 0 means none."),
        _milliseconds("--timeout-script", "A limit for each script."),
        _switch("--require-checks", "Fail a run that checks nothing."),
    )(command)


def chosen_requests(command: F) -> F:
    meaning = "Only this request. Repeat it in the order to send them."
    return click.option("--request", "requests", metavar="NAME", multiple=True, help=meaning)(command)


def inputs(command: F) -> F:
    pair = options.Pair("=")
    return options.combined(
        click.option("--preset", default="", metavar="NAME", help="Run a preset. Other flags override it."),
        click.option(
            "-e", "--environment", metavar="NAME|FILE|URL", help='By default the active one; "" is none.'
        ),
        click.option("-g", "--globals", metavar="FILE|URL", help="Postman's exported globals."),
        click.option("-d", "--iteration-data", metavar="FILE|URL|env:NAME", help="A row for each iteration."),
        query,
        click.option("--env-var", type=pair, multiple=True, help="A value for this run only."),
        click.option("--global-var", type=pair, multiple=True, help="The same, in the weakest scope."),
        click.option(
            "--postman-api-key", default="", metavar="KEY", help="For links and ids of Postman's API."
        ),
        click.option(
            "--working-dir",
            type=click.Path(exists=True, file_okay=False),
            default=".",
            help="Where a Postman file's paths start.",
        ),
        click.option("--insecure-file-read/--no-insecure-file-read", default=True, hidden=True),
        _file("--cookie-jar", "Cookies to start with, as Newman exports them."),
        identity,
    )(command)


def course(command: F) -> F:
    return options.combined(
        click.option(
            "-n", "--iteration-count", type=click.IntRange(1), metavar="N", help="How often to run."
        ),
        click.option(
            "--folder", "folders", metavar="NAME", multiple=True, help="Only this folder or request."
        ),
        chosen_requests,
        click.option(
            "--bail", default="", metavar="[folder]", help="Stop at the first failure, or only error."
        ),
        click.option("--parallel", type=click.IntRange(1, 64), metavar="N", help="Iterations at once."),
        shard,
        _switch("--rerun-failed", "Only what failed the last time."),
        click.option("--retries", type=click.IntRange(0), metavar="N", help="Repeat what is safe to."),
        _milliseconds("--delay-request", "A pause between requests."),
        bounds,
    )(command)


def connections(command: F) -> F:
    return options.combined(
        _switch("--ignore-redirects", "Do not follow redirects."),
        _switch("--traceparent", "Send that header, so that the server's spans join the run's trace."),
        options.insecure,
        _file("--ssl-client-cert", "A client certificate, in PEM."),
        _file("--ssl-client-key", "Its key."),
        click.option("--ssl-client-passphrase", default="", metavar="TEXT", help="The key's passphrase."),
        _file("--ssl-client-cert-list", "Newman's JSON list of certificates by URL."),
        _file("--ssl-extra-ca-certs", "More authorities to trust, in PEM."),
    )(command)


def exports(command: F) -> F:
    return options.combined(
        _file("--export-environment", "Write the final environment, unmasked."),
        _file("--export-globals", "The same for the globals."),
        _file("--export-collection", "The same for a Postman collection."),
        _file("--export-cookie-jar", "The same for the cookies."),
    )(command)


def outputs(command: F) -> F:
    return options.combined(
        click.option(
            "-r", "--reporters", metavar="LIST", multiple=True, help="Of cli,junit,json,markdown,html."
        ),
        click.option("-x", "--suppress-exit-code", is_flag=True, help="Exit with 0 whatever the verdict."),
        click.option("--otlp", metavar="URL", help="Send the run's trace to this OpenTelemetry collector."),
        _switch("--silent", "Print nothing."),
        _switch("--verbose", "Print each request and response, masked."),
        click.option("--color", type=click.Choice(["auto", "on", "off"]), default="auto", help="Use colour."),
        _switch("--disable-unicode", "Use plain marks."),
    )(command)
