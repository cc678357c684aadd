"""The steps of test files as the pipeline takes them, with the saved requests that they name looked up."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow
from sendoff.model.flows.requests import folder_of, step_of
from sendoff.model.flows.steps import HttpStep
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.workspace.collections import Collections
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.lookup import Lookup


class FlowRequests:
    """It sees the collections as they were when it first needed one."""

    def __init__(self, collections: Collections) -> None:
        self._collections = collections
        self._saved: dict[str, Step] = {}

    def of(self, file: FlowFile) -> dict[str, Step]:
        """By key. A step whose saved request is gone or broken has a `problem`."""
        folder, steps = folder_of(file.flow, file.name), {}
        for key, node in file.graph.nodes.items():
            ref = Ref(kind="test", path=file.location, step=key)
            name = node.step.request if isinstance(node.step, HttpStep) else ""
            try:
                steps[key] = step_of(node.step, folder, ref, self.saved(name) if name else None)
            except SendoffError as error:
                steps[key] = replace(step_of(node.step, folder, ref), problem=error.problem)
        return steps

    def sent_by(self, files: Iterable[FlowFile]) -> list[Step]:
        """The steps that send a request. Suites and broken files have none."""
        return [
            step
            for file in files
            if isinstance(file.document, Flow)
            for key, step in self.of(file).items()
            if file.graph.nodes[key].step.sends and not step.problem
        ]

    def saved(self, name: str) -> Step:
        """By its id, or by its name or path, with or without its collection's name in front."""
        if name not in self._saved:
            self._saved[name] = self._collections.step(self._lookup.find("", name, "request"))
        return self._saved[name]

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self._collections.outline())
