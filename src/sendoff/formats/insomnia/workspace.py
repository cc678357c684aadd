"""One Insomnia workspace, as a collection and its environments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from operator import attrgetter

from sendoff.formats.imported import Imported, Wanted
from sendoff.formats.insomnia import sockets
from sendoff.formats.insomnia.items import Items
from sendoff.formats.insomnia.schema import Resource
from sendoff.formats.insomnia.templates import Templates
from sendoff.formats.parts import flattened
from sendoff.formats.remarks import Remarks
from sendoff.formats.source import ImportSource, check_folder_depth
from sendoff.formats.stand_ins import StandIns
from sendoff.model.calls.converting import in_place_of
from sendoff.model.documents import Environment
from sendoff.model.entries import entries_of
from sendoff.model.exact_json import text_of
from sendoff.model.templates import placeholder_for
from sendoff.model.tree import Branch, Leaf

_VAULT = "__insomnia_vault"
_LEFT_OUT = {
    "mcp_request": "MCP requests",
    "unit_test_suite": "Unit test suites",
    "mock_server": "Mock servers",
    "mock": "Mock servers",
    "proto_file": "Proto files",
    "proto_directory": "Proto files",
    "ca_certificate": "Certificates",
    "client_certificate": "Certificates",
}


class Family:
    """Resources by their parents. Each is given out once, so that a loop of parents ends."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        self._children: defaultdict[str, list[Resource]] = defaultdict(list)
        for resource in sorted(resources, key=attrgetter("meta_sort_key")):
            self._children[resource.parent_id].append(resource)

    def take(self, parent: Resource, *kinds: str) -> list[Resource]:
        children = self._children[parent.id]
        self._children[parent.id] = [child for child in children if child.kind not in kinds]
        return [child for child in children if child.kind in kinds]

    def descendants(self, parent: Resource) -> Iterator[Resource]:
        waiting, seen = [parent.id], {parent.id}
        while waiting:
            children = self._children[waiting.pop()]
            yield from children
            waiting += (new := {child.id for child in children} - seen)
            seen |= new

    def untaken(self, kind: str) -> list[Resource]:
        return [child for children in self._children.values() for child in children if child.kind == kind]


class Workspace:
    def __init__(self, root: Resource, family: Family, source: ImportSource, remarks: Remarks) -> None:
        self._root = root
        self._family = family
        self._source = source
        self._remarks = remarks
        self._inside = list(family.descendants(root))

        requests = {it.id: it.name for it in self._inside if it.kind == "request"}
        self._stand_ins = StandIns(name for it in self._inside for name in (*it.data, *it.environment))
        self._templates = Templates(requests, self._stand_ins, remarks)
        self._items = Items(self._templates)

    def read_into(self, imported: Imported, prefix: str) -> None:
        """`prefix` goes before the names of its environments."""
        name = self._root.name or self._source.title
        self._note_losses(name)
        base = self._environments(imported, prefix)
        if self._root.scope == "environment":
            imported.globals += entries_of(base)
            return

        self._templates.owner = name
        folder = self._items.folder(self._root, ())
        children = self._children(self._root, base, depth=1)
        folder = folder.replace(variables=entries_of(self._templates.prompts | base))
        if children or base or self._root.scope in ("", "collection"):
            imported.collections.append(self._with_extracts(Branch(folder, children)))

    def _note_losses(self, name: str) -> None:
        for resource in self._inside:
            if resource.kind in _LEFT_OUT:
                self._remarks.add(f"{_LEFT_OUT[resource.kind]} were left out", resource.name or name)
            elif resource.kind == "cookie_jar" and resource.cookies:
                self._remarks.add("Stored cookies were left out of", name)

    def _environments(self, imported: Imported, prefix: str) -> dict[str, str]:
        """Add the sub-environments, and give the values of the base, which they all share."""
        base: dict[str, str] = {}
        for root in self._family.take(self._root, "environment"):
            self._templates.owner = root.name or "Base Environment"
            base |= self._values(root, base) | dict.fromkeys(self._vault(root, imported), "")
            for source in self._family.take(root, "environment"):
                self._templates.owner = name = prefix + (source.name or "Untitled")
                secrets = self._vault(source, imported)
                variables = entries_of(self._values(source, base) | dict.fromkeys(secrets, ""))
                imported.add_environment(Environment(name=name, variables=variables, secrets=secrets))
                if source.is_private:
                    remark = "Only the credentials stay private. Read the other values before you commit"
                    self._remarks.add(remark, name)
        return base

    def _vault(self, source: Resource, imported: Imported) -> tuple[str, ...]:
        """Its values are encrypted with a key that only Insomnia has."""
        vault = source.data.get(_VAULT)
        names = tuple(map(str, vault)) if isinstance(vault, dict) else ()
        imported.wanted += (Wanted(name, f"the vault of {self._templates.owner}") for name in names)
        return names

    def _values(self, source: Resource, inherited: Mapping[str, str]) -> dict[str, str]:
        data = {key: value for key, value in (source.data | source.environment).items() if key != _VAULT}
        values = {name: self._templates.text(text_of(value)) for name, value in flattened(data)}
        for name in values.keys() & inherited.keys():  # it may build on the value that it overrides
            values[name] = values[name].replace(placeholder_for(name), inherited[name])
        return values

    def _children(self, parent: Resource, values: dict[str, str], depth: int) -> tuple[Branch | Leaf, ...]:
        check_folder_depth(depth, self._source.name, self._source.limits)
        children: list[Branch | Leaf] = []
        for source in self._family.take(parent, *sockets.KINDS, "grpc_request", "request", "request_group"):
            if source.kind == "request":
                self._templates.owner = source.name or "Untitled request"
                children.append(Leaf(self._items.request(source).replace(id=source.id)))
            elif source.kind == "grpc_request":
                self._templates.owner = source.name or "Untitled request"
                children.append(Leaf(self._items.grpc_call(source).replace(id=source.id)))
            elif source.kind in sockets.KINDS:
                self._templates.owner = source.name or "Untitled request"
                payloads = self._family.take(source, *sockets.PAYLOAD_KINDS)
                blank = sockets.blank_connection(source, payloads, self._templates.text)
                children.append(Leaf(in_place_of(self._items.request(source), blank).replace(id=source.id)))
            else:
                self._templates.owner = source.name or "Untitled folder"
                own = self._values(source, values)
                folder = self._items.folder(source, entries_of(own))
                children.append(Branch(folder, self._children(source, values | own, depth + 1)))
        return tuple(children)

    def _with_extracts(self, branch: Branch) -> Branch:
        """Only once all is read is it known which responses are drawn on."""
        children: list[Branch | Leaf] = []
        for child in branch.children:
            if isinstance(child, Branch):
                children.append(self._with_extracts(child))
            else:
                children.append(
                    Leaf(child.request.replace(extract=self._stand_ins.extracts[child.request.id]))
                )
        return replace(branch, children=tuple(children))
