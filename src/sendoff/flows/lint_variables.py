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
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.graph import Flaw, Node
from sendoff.model.flows.steps import SetStep, SubflowStep
from sendoff.model.templates import names_in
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
            step = program.steps[node.key]
            entries = (
                *(entry for folder in step.ancestors for entry in folder.variables),
                *step.request.vars,
            )
            for name in sorted(program.uses(node) - given - values_of(entries).keys() - set(columns or ())):
                if flaw := self._flaw(program, node, name, may_be_column=columns is None):
                    yield flaw

        known = given | values_of(flow.defaults.vars).keys() | program.producers.keys() | set(columns or ())
        for key, written in flow.output.items() if columns is not None else ():
            for name in set(names_in(exact_json.dumps(written))) - known:
                if not name.startswith("$"):
                    yield _undefined(name, ("output", key), known)

    def _flaw(self, program: Program, node: Node, name: str, *, may_be_column: bool) -> Flaw | None:
        place = ("tests", node.position, *_location_of(name, node.step.as_written()))
        if name.startswith(("$", "vault:")):
            return _of_built_in(name, node, place)

        producers = program.producers.get(name, [])
        if not producers:
            is_supplied = may_be_column or from_variables(name, None, None)
            return None if is_supplied else _undefined(name, place, self._shared | program.producers.keys())
        if (node in producers and _sets_before_use(node, name)) or program.is_set_before(name, node):
            return None

        source = producers[0]
        if source is node or source.step.is_final or source.key in program.graph.after(node.key):
            message = f'{{{{{name}}}}} is used before "{source.name}" sets it.'
            return Flaw(
                "used-before-set", place, message, "Change the order, or give it a value in defaults."
            )
        message = f'{{{{{name}}}}} is set by "{source.name}", which this step does not wait for.'
        return Flaw("used-before-set", place, message, f"Add {source.key} to its dependsOn.")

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


def _sets_before_use(node: Node, name: str) -> bool:
    """An extract comes before the checks and `until`, and a script or a `set` may come before anything."""
    sent = node.step.model_dump(exclude={"assertions", "until"}, exclude_defaults=True)
    is_sent = name in names_in(exact_json.dumps(sent).replace('\\"', " "))
    return not is_sent or name not in node.step.extract or isinstance(node.step, SetStep)


def _of_built_in(name: str, node: Node, place: Location) -> Flaw | None:
    root = name.partition(".")[0]
    if root == "$item" and node.step.for_each is None:
        return Flaw("used-before-set", place, f"{{{{{name}}}}} has a value only in a step with forEach.")
    if (
        root in ("$item", "$index", "$row")
        or name in DYNAMIC_VARIABLES
        or name.startswith((ENV_PREFIX, "vault:"))
    ):
        return None
    return _undefined(name, place, set(DYNAMIC_VARIABLES))


def _undefined(name: str, place: Location, known: set[str]) -> Flaw:
    likely = nearest(name, sorted(known))
    hint = f"Did you mean {{{{{likely}}}}}?" if likely else "If it is an input of the run, give it a default."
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
