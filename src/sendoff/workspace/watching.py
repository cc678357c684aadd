"""Noticing what an editor, git or another Sendoff process does to a workspace."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from enum import Flag, auto
from pathlib import Path
from typing import NamedTuple

from sendoff.model.errors import SendoffError
from sendoff.workspace.workspace import MANIFEST, Workspace

# Not the root itself: that may be a repository's, with a build or node_modules in it.
_WATCHED_FOLDERS = (
    "access",
    "baselines",
    "collections",
    "environments",
    "datasets",
    "evaluations",
    "mocks",
    "monitors",
    "presets",
    "scenarios",
    "specs",
    "tests",
)
_PAUSE_MS = 150
_LOCAL_STATE = """
    SELECT (SELECT max(position) FROM history), (SELECT max(rowid) FROM runs),
           (SELECT max(rowid) FROM monitor_results), max(rowid), count(*)
    FROM remembered
"""
# A run goes on between its agent's calls. Only the newest rows are read, so this costs the same at any size.
_AGENTS_WORK = """
    SELECT (SELECT iif(caller LIKE 'agent%', position, 0) FROM history ORDER BY position DESC LIMIT 1),
           (SELECT iif(origin LIKE '%"caller":"agent%', rowid, 0) FROM runs ORDER BY rowid DESC LIMIT 1)
"""


class Change(Flag):
    FILES = auto()
    """What the workspace holds, or which environment is active."""

    LOCAL_STATE = auto()
    """History, runs, current values or cookies."""

    AGENT_CALLS = auto()


class _Glance(NamedTuple):
    folders: dict[Path, int]
    """Each with its inode, since git may replace a folder, and a watch goes with the old one."""

    single_files: tuple[int, ...]
    environment: str | None
    local_state: tuple[object, ...]
    foreign_commits: int
    agent_calls: tuple[object, ...] = ()
    agents_work: tuple[object, ...] = ()


async def changes(workspace: Workspace) -> AsyncGenerator[Change, None]:
    """Goes on until it is cancelled. What happens while one change is being handled comes as the next."""
    seen = _glance(workspace)
    while True:
        watched = seen.folders
        with _watching(list(watched)) as touched:
            while seen.folders == watched:
                await asyncio.sleep(_PAUSE_MS / 1000)
                before, seen = seen, _glance(workspace)
                change = _difference(before, seen)
                if touched.is_set():
                    touched.clear()
                    change |= Change.FILES
                if change:
                    yield change


def _difference(before: _Glance, now: _Glance) -> Change:
    change = Change(0)
    if (before.folders, before.single_files) != (now.folders, now.single_files):
        change |= Change.FILES
    if before.agent_calls != now.agent_calls:
        change |= Change.AGENT_CALLS
    # The agents of this process's own server share its connection.
    is_an_agents = Change.AGENT_CALLS in change or (
        any(now.agents_work) and before.agents_work != now.agents_work
    )
    if before.foreign_commits != now.foreign_commits or is_an_agents:
        if before.environment != now.environment:
            change |= Change.FILES
        if before.local_state != now.local_state:
            change |= Change.LOCAL_STATE
    return change


def _glance(workspace: Workspace) -> _Glance:
    folders, changed_at = {}, []
    for name in _WATCHED_FOLDERS:
        with suppress(OSError):
            folders[workspace.root / name] = (workspace.root / name).stat().st_ino
    for name in (MANIFEST, "mcp.json"):
        with suppress(OSError):
            changed_at.append((workspace.root / name).stat().st_mtime_ns)
    files = tuple(changed_at)

    try:
        # SQLite changes this number only for what other connections commit.
        foreign_commits = workspace.database.rows("PRAGMA data_version")[0][0]
        local_state = tuple(workspace.database.rows(_LOCAL_STATE)[0])
        environment, agent_calls = workspace.active_environment_id(), workspace.audit.newest_by_an_agent()
        agents_work = tuple(workspace.database.rows(_AGENTS_WORK)[0])
        return _Glance(folders, files, environment, local_state, foreign_commits, agent_calls, agents_work)
    except SendoffError:
        return _Glance(folders, files, None, (), 0)


@contextmanager
def _watching(folders: list[Path]) -> Iterator[threading.Event]:
    """The event is set whenever anything below the folders changes."""
    touched, stop = threading.Event(), threading.Event()
    thread = threading.Thread(target=_watch, args=(folders, touched, stop), name="watcher", daemon=True)
    thread.start()
    try:
        yield touched
    finally:
        stop.set()
        thread.join()


def _watch(folders: list[Path], touched: threading.Event, stop: threading.Event) -> None:
    import watchfiles

    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=_PAUSE_MS,
        rust_timeout=_PAUSE_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    # The system may have no watches left, or a folder may be gone already. A glance finds the latter.
    with suppress(OSError):
        for number, batch in enumerate(batches):
            if batch or number == 0:  # anything may have happened before the watch began
                touched.set()
