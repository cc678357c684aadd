"""The pipeline files of a repository that run a test file."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, pairwise, takewhile
from pathlib import Path

import yaml

from sendoff.flows.reach import files_run_by
from sendoff.formats.ci.commands import place_of, repository_of
from sendoff.model.errors import SendoffError
from sendoff.workspace import disk
from sendoff.workspace.flow_reading import is_suite
from sendoff.workspace.workspace import Workspace

_PLACES = (
    ".github/workflows/*.y*ml",
    ".gitlab-ci.yml",
    ".gitlab/**/*.y*ml",
    "azure-pipelines*.y*ml",
    "Jenkinsfile*",
)
_GROOVY_STRING = re.compile(r"""('''|\"\"\"|'|")((?:\\.|[^\\])*?)\1""", re.DOTALL)
_SWITCHES = re.compile(
    r"-[kx]|--(?:bail|json|insecure|silent|verbose|require-checks|trust-scripts|allow-production"
    r"|block-private-networks|ignore-redirects|suppress-exit-code|disable-unicode)"
)
"""The flags of `sendoff test` that a path may follow."""


def pipelines_running(workspace: Workspace, location: str) -> list[str]:
    """From the repository's root. A command's tags and name filter are not looked at."""
    top = repository_of(workspace.root) or workspace.root
    files = (
        file for place in _PLACES for file in sorted(top.glob(place)) if file.resolve().is_relative_to(top)
    )
    return [
        file.relative_to(top).as_posix()
        for file in files
        if any(location in _files_run_by(words, workspace) for words in _test_commands(file, workspace))
    ]


def _test_commands(file: Path, workspace: Workspace) -> Iterator[list[str]]:
    """The words after each `sendoff test`."""
    for script in _texts_in(file, workspace):
        for line in script.replace("\\\n", " ").splitlines():
            with suppress(ValueError):  # it is no line of a shell's
                lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
                lexer.whitespace_split = True
                words = list(lexer)
                for index, pair in enumerate(pairwise(words)):
                    if (posixpath.basename(pair[0]), pair[1]) == ("sendoff", "test"):
                        yield list(
                            takewhile(lambda word: word.strip("&|;<>") or not word, words[index + 2 :])
                        )


def _texts_in(file: Path, workspace: Workspace) -> list[str]:
    """YAML is only scanned, since a system's own tags, such as GitLab's `!reference`, mean nothing here."""
    try:
        content = disk.read_bytes(file, workspace.limits)
        if file.name.startswith("Jenkinsfile"):
            strings = _GROOVY_STRING.findall(content.decode(errors="replace").replace("\r\n", "\n"))
            return [re.sub(r"\\([\\'\"$])", r"\1", text) for _, text in strings]
        return [token.value for token in yaml.scan(content) if isinstance(token, yaml.ScalarToken)]
    except (SendoffError, yaml.YAMLError):
        return []


def _files_run_by(words: list[str], workspace: Workspace) -> set[str]:
    place, tests = place_of(workspace.root), workspace.tests
    paths, values = _parsed(words)
    if posixpath.normpath(values.get("--workspace") or values.get("-w") or place) not in (place, "."):
        return set()
    if not paths:
        return set(filterfalse(is_suite, tests.locations()))
    inside = (posixpath.normpath(path).removeprefix(f"{place}/") for path in paths)
    return {location for path in inside for location in files_run_by(tests, path)}


def _parsed(words: list[str]) -> tuple[list[str], dict[str, str]]:
    paths, values, rest = [], {}, iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        if not word.startswith("-"):
            paths.append(word)
        elif not _SWITCHES.fullmatch(word):
            values[flag] = value if equals else next(rest, "")
    return paths, values
