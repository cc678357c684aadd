"""Completion in shells. click knows the commands and flags, and this adds the names of things."""

import os
import re
from contextlib import suppress
from pkgutil import resolve_name

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ZshComplete,
    add_completion_class,
)

from sendoff.model.errors import SendoffError

_BY_PARAMETER = {
    "collection": "collection_names",
    "environment": "environment_names",
    "environments": "environment_names",
    "suite": "flow_names",
    "test_file": "flow_names",
    "workspace": "workspace_names",
}
_BY_COMMAND_AND_PARAMETER = {
    "call tool": "tool_names",
    "export format_name": "export_formats",
    "ci tests|lint paths|test paths": "flow_names",
    "flow .+ file|flow write path|api export-arazzo file": "flow_names",
    "env (use|rename|duplicate|production|delete) name|env reorder names": "environment_names",
    "env compare (left|right)": "environment_names",
    "(send|connect|snippet write|load run) first": "collection_names",
}
_SPECIAL_IN_BASH = re.compile(r"[^\w@%+=:,./-]")
_SPECIAL_IN_QUOTES = re.compile(r"""["'`$\\!*?\[]""")
_ZSH_SCRIPT = """\
#compdef %(prog_name)s

_%(prog_name)s() {
    local kind value help
    local -a names described
    local answer=$(COMP_WORDS=${words[1,CURRENT]} COMP_CWORD=$((CURRENT - 1)) \\
        %(complete_var)s=zsh_complete command %(prog_name)s 2>/dev/null)

    compset -P 1 '--[^=]##='
    for kind value help in ${(f)answer}; do
        case $kind,$help in
            dir,*) _path_files -/; return ;;
            file,*) _path_files -f; return ;;
            plain,_) names+=($value) ;;
            plain,*) described+=($value:$help) ;;
        esac
    done
    _describe %(prog_name)s described
    compadd -M 'm:{[:lower:][:upper:]}={[:upper:][:lower:]}' -a names
    (( compstate[nmatches] ))
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _%(prog_name)s "$@"
else
    compdef _%(prog_name)s %(prog_name)s
fi
"""


class _Text(click.types.StringParamType):
    """Offers the names that `source` gives, or else files, which many arguments take too."""

    def __init__(self, source: str | None) -> None:
        self._source = source

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        typed = incomplete.casefold()
        # A clone chooses its names, and a line break or an escape in one must not reach the shell.
        names = {
            name for name in self._names(ctx) if name.isprintable() and name.casefold().startswith(typed)
        }
        return [CompletionItem(name) for name in sorted(names)] or [CompletionItem(incomplete, type="file")]

    def _names(self, context: click.Context) -> list[str]:
        workspace = context.params.get("workspace") or context.find_root().params.get("workspace")
        with suppress(SendoffError, OSError):  # the command itself will say what is wrong
            if self._source:
                return list(resolve_name(f"sendoff.operations.completing:{self._source}")(workspace))
        return []


class _Bash(BashComplete):
    """bash puts a completion on the line as it is, where a name could be several words, or a command."""

    def get_completion_args(self) -> tuple[list[str], str]:
        words, incomplete = super().get_completion_args()
        return [word for word in words if word != "="], incomplete  # bash makes three words of --flag=value

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        items = super().get_completions(args, incomplete)
        typed = os.environ["COMP_WORDS"].split("\n")[int(os.environ["COMP_CWORD"]) :]
        if typed and typed[0].startswith(("'", '"')):
            return [item for item in items if not _SPECIAL_IN_QUOTES.search(item.value)]

        # Two backslashes, since click's script reads one away.
        return [CompletionItem(_SPECIAL_IN_BASH.sub(r"\\\\\g<0>", item.value), item.type) for item in items]


class _Zsh(ZshComplete):
    """click's script erases a word whose matches differ in case, and in the fpath skips the second Tab."""

    source_template = _ZSH_SCRIPT


class _Fish(FishComplete):
    """click's script would cut a name or a description at its first comma."""

    source_template = FishComplete.source_template.replace("string split", "string split --max 1")

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        """fish replaces all of `--flag=value`, of which click would give only the value."""
        items = super().get_completions(args, incomplete)
        if flag := re.match(r"--[\w-]+=", incomplete):
            return [CompletionItem(flag[0] + item.value) for item in items if item.type == "plain"]
        return items


def prepare(command: click.Command) -> None:
    """It is called only for completion, so no other start pays for it."""
    for shell in (_Bash, _Zsh, _Fish):
        add_completion_class(shell)
    _offer_names(command, ())


def _offer_names(command: click.Command, path: tuple[str, ...]) -> None:
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _Text(_source_for(path, parameter.name or ""))
    for name, subcommand in getattr(command, "commands", {}).items():
        _offer_names(subcommand, (*path, name))


def _source_for(path: tuple[str, ...], parameter: str) -> str | None:
    place = " ".join((*path, parameter))
    sources = (
        source for pattern, source in _BY_COMMAND_AND_PARAMETER.items() if re.fullmatch(pattern, place)
    )
    return next(sources, _BY_PARAMETER.get(parameter))
