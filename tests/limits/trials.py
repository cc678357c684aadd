"""How a limit is tried. A case sizes its input by the limit, so it serves at any setting."""

import json
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits
from sendoff.workspace.home import Home
from tests.support.api import Api
from tests.support.project import Project


@dataclass(frozen=True)
class Trial:
    project: Project
    api: Api
    most: int
    """The limit."""

    until_the_end: AsyncExitStack


Attempt = Callable[[Trial], Awaitable[object]]


class Case(NamedTuple):
    attempt: Attempt
    lowered: dict[str, float]
    is_named: bool


_CASES: dict[str, Case] = {}


def refuses(limit: str, lowered: float, **others: float) -> Callable[[Attempt], Case]:
    """For a case whose error, or else whose result, has to name the limit."""
    return lambda attempt: _CASES.setdefault(limit, Case(attempt, {limit: lowered} | others, is_named=True))


def bounds(limit: str, lowered: float) -> Callable[[Attempt], Case]:
    """For a limit on what is kept, which refuses nothing. Its case asserts what is left."""
    return lambda attempt: _CASES.setdefault(limit, Case(attempt, {limit: lowered}, is_named=False))


def all_cases() -> dict[str, Case]:
    for file in sorted(Path(__file__).with_name("cases").glob("*.py")):
        import_module(f"tests.limits.cases.{file.stem}")
    return _CASES


async def try_limit(limit: str, folder: Path, *, is_lowered: bool) -> None:
    case, home = all_cases()[limit], Home()
    limits = case.lowered if is_lowered else Limits().model_dump()
    home.root.mkdir(exist_ok=True)
    home.settings_file.write_text(json.dumps({"limits": limits}))

    async with AsyncExitStack() as stack:
        api, project = stack.enter_context(Api()), Project(folder / "workspace")
        stack.push_async_callback(project.close)
        try:
            said = str(await case.attempt(Trial(project, api, limits[limit], stack)))
        except SendoffError as error:
            if not case.is_named:
                raise
            said = f"{error} {error.problem.hint}"
    assert not case.is_named or re.search(rf"(limit |limits\.|\(){limit}\b", said), said[:2000]
