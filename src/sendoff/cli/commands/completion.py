"""`sendoff completion`."""

import click

VARIABLE = "_SENDOFF_COMPLETE"
"""What a shell sets when it asks for completions."""


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, /, shell: str) -> None:
    """Print the script that makes a shell complete commands, flags and names.

    \b
    In ~/.bashrc:    eval "$(sendoff completion bash)"
    In ~/.zshrc:     eval "$(sendoff completion zsh)"
    In config.fish:  sendoff completion fish | source
    """
    from click.shell_completion import shell_complete

    from sendoff.cli.completion import prepare

    root = context.find_root().command
    prepare(root)
    shell_complete(root, {}, "sendoff", VARIABLE, f"{shell}_source")
