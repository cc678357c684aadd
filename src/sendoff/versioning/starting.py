"""The two ways to get a repository: start one, or clone one."""

import os
import re
import shutil
from pathlib import Path
from posixpath import basename, dirname

from sendoff.model.errors import UsageError
from sendoff.model.settings import Limits
from sendoff.versioning.process import Git
from sendoff.versioning.repository import Repository
from sendoff.workspace import disk
from sendoff.workspace.workspace import MANIFEST, Workspace

_REPORTS = "# Where reports go by default\n/newman/\n/build/reports/\n/report.html\n"


def start_repository(git: Git, limits: Limits) -> bool:
    """False if the workspace is in one already."""
    try:
        Repository(git, limits)
    except UsageError as error:
        if error.problem.code != "not_a_repository":
            raise
        branch = git.answer("config", "init.defaultBranch") or "main"
        git.output("init", "--quiet", f"--initial-branch={branch}")
        return True
    return False


def ignore_reports(workspace: Workspace) -> None:
    """So that a first commit does not take them along. What Newman's flags export has real secrets in it."""
    file = workspace.root / ".gitignore"
    if not os.path.lexists(file):
        disk.write_atomically(file, _REPORTS.encode())


def folder_name_for(url: str) -> str:
    """As git would name it."""
    last = re.split(r"[/\\:]", url.partition("?")[0].rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]
    return last.rpartition("@")[2].strip(". ") or "workspace"


def clone(git: Git, url: str, folder: Path, limits: Limits) -> Path:
    """Returns the workspace in it that is nearest the top. An empty repository is made into one."""
    is_new = not folder.exists()
    if not is_new and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(
            "already_exists", f"{folder} is there already, and is not empty.", "Choose another folder."
        )
    with disk.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        git.output("clone", "--quiet", "--", url, str(folder))
        _find_a_branch(git, folder)
        files = git.records("-C", str(folder), "ls-files", "-z")
    except BaseException:
        shutil.rmtree(folder if is_new else folder / ".git", ignore_errors=True)
        raise

    if manifests := [path for path in files if basename(path) == MANIFEST]:
        return folder / dirname(min(manifests, key=lambda path: path.count("/")))
    if not files:
        return Workspace.create(folder, limits).root
    hint = "Make one in it with `sendoff init FOLDER`, or with New workspace in the app."
    raise UsageError("no_workspace", f"The repository was cloned to {folder}, but holds no workspace.", hint)


def _find_a_branch(git: Git, folder: Path) -> None:
    """Git checks nothing out if the remote's default is `master`, say, and only `main` was ever pushed."""
    there = ("-C", str(folder))
    if git.answer(*there, "rev-parse", "--quiet", "--verify", "HEAD") is None:
        listing = ("for-each-ref", "--sort=-committerdate", "--format=%(refname)", "refs/remotes")
        if refs := git.text(*there, *listing).splitlines():
            wanted = next((ref for ref in refs if ref.endswith("/main")), refs[0])
            git.output(*there, "switch", "--quiet", "--track", wanted)
