"""Variables that a flow uses before it sets them, or that nothing defines."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.session import Session
from sendoff.engine.surroundings import ENV_PREFIX
from sendoff.flows.data import Datasets
from sendoff.flows.program import Program, Programs
from sendoff.model import exact_json
from sendoff.model.documents import Environment, Manifest
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, nearest
from sendoff.model.exact_json import Json, Location
from sendoff.model.flows.expressions import bare_names_in
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.graph import Flaw, Node
from sendoff.model.flows.steps import SetStep, SubflowStep
from sendoff.model.mentions.flows import mentions_in_condition
from sendoff.model.templates import VAULT_PREFIX, names_in, placeholder_for
from sendoff.safety.secrets import from_variables


class VariableLint:
    def __init__(self, session: Session, programs: Programs, datasets: Datasets) -> None:
        self._session = session
        self._programs = programs
        self._datasets = datasets

    def flaws(self, program: Program) -> Iterator[Flaw]:
        """For a flow whose graph is sound."""
        flow = program.file.flow
        given = self._shared | _inputs_of(flow) | self._handed[program.file.location]
        columns = self._datasets.columns_of(flow.rows, program.file.location) if flow.rows else ()
        for node in program.graph.nodes.values():
            at_hand = given | program.own_variables(node).keys() | set(columns or ())
            for name in sorted(program.uses(node) - at_hand):
                if flaw := self._flaw(program, node, name, may_be_column=columns is None):
                    yield flaw
            yield from _of_conditions(program, node, at_hand)

        known = given | values_of(flow.defaults.vars).keys() | program.producers.keys() | set(columns or ())
        for key, written in flow.output.items() if columns is not None else ():
            for name in set(names_in(exact_json.dumps(written))) - known:
                if not name.startswith("$"):
                    yield _undefined(name, ("output", key), known)

    def _flaw(self, program: Program, node: Node, name: str, *, may_be_column: bool) -> Flaw | None:
        place = ("tests", node.position, *_location_of(name, node.step.as_written()))
        if name.startswith(("$", VAULT_PREFIX)):
            return _of_built_in(name, node, place)

        producers = program.producers.get(name, [])
        if not producers:
            is_supplied = may_be_column or from_variables(name, None, None)
            return None if is_supplied else _undefined(name, place, self._shared | program.producers.keys())
        if (node in producers and _sets_before_use(node, name)) or program.is_set_before(name, node):
            return None
        return _too_early(program, node, name, place)

    @cached_property
    def _shared(self) -> set[str]:
        """Those of any environment count, since the one for a run is not known yet."""
        workspace = self._session.workspace
        owners: list[Manifest | Environment] = [workspace.manifest(), *workspace.environments.usable()]
        names = {name for owner in owners for name in (*values_of(owner.variables), *owner.secrets)}
        return names | values_of(self._session.home.settings.variables).keys()

    @cached_property
    def _handed(self) -> defaultdict[str, set[str]]:
        """By file, the names that suites and calling flows give it."""
        handed = defaultdict[str, set[str]](set)
        for file in self._programs.files.files():
            with suppress(SendoffError):
                if isinstance(file.document, Suite):
                    self._hand_out(file.location, file.document, handed)
                for step in (node.step for node in file.graph.nodes.values()):
                    if isinstance(step, SubflowStep):
                        called = self._programs.files.find(step.file, beside=file.location)
                        handed[called.location] |= step.inputs.keys() | _inputs_of(file.flow)
        return handed

    def _hand_out(self, location: str, suite: Suite, handed: defaultdict[str, set[str]]) -> None:
        names = _inputs_of(suite)
        for key in ("setup", "tests", "teardown"):
            for member in (
                it for name in getattr(suite, key) for it in self._programs.files.expand(name, location)
            ):
                handed[member] |= names
                if key == "setup":
                    program = self._programs.at(member)
                    names |= program.file.flow.output.keys() or program.producers.keys()


def _inputs_of(document: Flow | Suite) -> set[str]:
    return {given.name for given in document.expose.inputs} if document.expose else set()


def _of_conditions(program: Program, node: Node, at_hand: set[str]) -> Iterator[Flaw]:
    """A word that no step sets may be JavaScript's own, and `typeof` may ask about one that is unset."""
    for keys, condition in node.step.conditions.items():
        names = {it.name for it in mentions_in_condition(condition) if it.form == "identifier"}
        if "typeof" in bare_names_in(condition):
            continue
        for name in sorted((names & program.producers.keys()) - at_hand):
            is_its_own = keys[0] == "until" and node in program.producers[name]
            if not (is_its_own or program.is_set_before(name, node)):
                yield _too_early(program, node, name, ("tests", node.position, *keys))


def _too_early(program: Program, node: Node, name: str, place: Location) -> Flaw:
    source, written = program.producers[name][0], placeholder_for(name)
    if source is node or source.step.is_final or source.key in program.graph.after(node.key):
        message = f'{written} is used before "{source.name}" sets it.'
        return Flaw("used-before-set", place, message, "Change the order, or give it a value in defaults.")
    message = f'{written} is set by "{source.name}", which this step does not wait for.'
    return Flaw("used-before-set", place, message, f"Add {source.key} to its dependsOn.")


def _sets_before_use(node: Node, name: str) -> bool:
    """An extract comes before the checks and `until`, and a script may come before anything."""
    step = node.step
    if isinstance(step, SetStep) and name in step.values:
        written = list(step.values.values())[: list(step.values).index(name) + 1]
        return not _location_of(name, written)
    sent = step.model_dump(exclude={"assertions", "until"}, exclude_defaults=True)
    return name not in step.extract or name not in names_in(exact_json.dumps(sent).replace('\\"', " "))


def _of_built_in(name: str, node: Node, place: Location) -> Flaw | None:
    root = name.partition(".")[0]
    if root == "$item" and node.step.for_each is None:
        return Flaw("used-before-set", place, f"{{{{{name}}}}} has a value only in a step with forEach.")
    if (
        root in ("$item", "$index", "$row")
        or name in DYNAMIC_VARIABLES
        or name.startswith((ENV_PREFIX, VAULT_PREFIX))
    ):
        return None
    return _undefined(name, place, set(DYNAMIC_VARIABLES))


def _undefined(name: str, place: Location, known: set[str]) -> Flaw:
    likely = nearest(name, sorted(known))
    otherwise = "Give an input a default, or name the data that has such a column."
    hint = f"Did you mean {{{{{likely}}}}}?" if likely else otherwise
    return Flaw("undefined-variable", place, f"No step and no environment defines {{{{{name}}}}}.", hint)


def _location_of(name: str, written: Json) -> Location:
    """Of the first text that uses it. Nothing, if it is only inherited."""
    members = written.items() if isinstance(written, dict) else enumerate(written)
    for key, value in members:
        if isinstance(value, str) and name in names_in(value):
            return (key,)
        if isinstance(value, dict | list | tuple) and (inner := _location_of(name, value)):
            return (key, *inner)
    return ()
