"""How the steps of one pass have ended so far, and what that means for the next."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, NamedTuple

from sendoff.flows.program import Program
from sendoff.model.flows.graph import Node


class Ending(Enum):
    WELL = auto()
    FAILED = auto()
    """Or kept from running by a failure."""

    PASSED_OVER = auto()
    """On the other branch, turned off, or not a part of this run."""


class Omission(NamedTuple):
    """Why a step does not run."""

    cause: Literal["skip", "branch", "failure", "stop", "seed"]
    reason: str

    @property
    def ending(self) -> Ending:
        return Ending.FAILED if self.cause in ("failure", "stop") else Ending.PASSED_OVER


class Endings:
    def __init__(self, program: Program) -> None:
        self.branches: dict[str, bool] = {}
        """What each condition came to."""

        self._program = program
        self._by_key: dict[str, Ending] = {}
        self._owed: dict[str, Node] = {}
        """The variables whose latest step did not end well, each with that step."""

    def __contains__(self, key: str) -> bool:
        return key in self._by_key

    def is_owed(self, name: str) -> bool:
        return name in self._owed

    def note(self, node: Node, ending: Ending) -> None:
        self._by_key[node.key] = ending
        if ending is Ending.WELL and not self._owed:
            return  # nearly always, and then nobody needs to know what it sets
        for name in self._program.assigns[node.key]:
            if ending is Ending.WELL:
                self._owed.pop(name, None)
            elif ending is Ending.FAILED or name not in self._owed:
                self._owed[name] = node

    def omission_of(self, node: Node, has_value: Callable[[str], bool]) -> Omission | None:
        step = node.step
        if step.skip:
            return Omission("skip", step.skip if isinstance(step.skip, str) else "It is turned off.")

        for key in node.requires if not step.is_final else ():
            if self._by_key[key] is Ending.FAILED:
                return Omission("failure", f'It depends on "{self._name(key)}", which did not pass.')
        if node.branch_of and self.branches.get(node.branch_of) is not step.when:
            return self._off_branch(node.branch_of)
        if node.requires and all(self._by_key[key] is Ending.PASSED_OVER for key in node.requires):
            return Omission("branch", f'It depends on "{self._name(node.requires[0])}", which did not run.')
        return self._without_value(node, has_value) if self._owed else None

    def _off_branch(self, condition: str) -> Omission:
        name = self._name(condition)
        if condition in self.branches:
            return Omission("branch", f'"{name}" was {str(self.branches[condition]).lower()}.')
        cause: Literal["failure", "branch"] = (
            "failure" if self._by_key[condition] is Ending.FAILED else "branch"
        )
        return Omission(cause, f'The condition "{name}" was not decided.')

    def _without_value(self, node: Node, has_value: Callable[[str], bool]) -> Omission | None:
        for name in sorted(self._program.may_use(node) & self._owed.keys()):
            source = self._owed[name]
            has_failed = self._by_key[source.key] is Ending.FAILED
            # A step that failed a check may still have made something, which `finally` is there to remove.
            if (has_failed and not node.step.is_final) or not has_value(name):
                how = "did not pass" if has_failed else "did not run"
                reason = f'It uses {{{{{name}}}}} from "{self._name(source.key)}", which {how}.'
                return Omission("failure" if has_failed else "branch", reason)
        return None

    def _name(self, key: str) -> str:
        return self._program.steps[key].request.name
