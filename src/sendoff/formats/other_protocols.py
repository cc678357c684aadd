"""What becomes of the calls of other protocols in an export, whose writers know only HTTP."""

from dataclasses import replace

from sendoff.formats.imported import note_about
from sendoff.model.calls.base import Call
from sendoff.model.calls.converting import as_plain_http, in_place_of
from sendoff.model.documents import Request
from sendoff.model.tree import Branch, Leaf


def as_http(collection: Branch, *, is_prose: bool) -> tuple[Branch, list[str]]:
    """With the notes about it. Docs show a call's own keys where a body would be."""
    left_out: list[str] = []

    def converted(request: Request | None) -> Request | None:
        plain = request and as_plain_http(request)
        return _described(request) if is_prose and plain is None and isinstance(request, Call) else plain

    def leaf_of(leaf: Leaf) -> Leaf | None:
        if (request := converted(leaf.request)) is None:
            left_out.append(leaf.request.name)
            return None
        examples = tuple(it.replace(request=converted(it.request)) for it in leaf.examples)
        return replace(leaf, request=request, examples=examples)

    def branch_of(branch: Branch) -> Branch:
        children = (branch_of(it) if isinstance(it, Branch) else leaf_of(it) for it in branch.children)
        return replace(branch, children=tuple(filter(None, children)))

    return branch_of(collection), note_about(
        "Only HTTP and GraphQL are exported, so these were left out", left_out
    )


def _described(call: Call) -> Request:
    shown = Request(method=call.label, url="", json_body=call.own_keys() or None)
    return in_place_of(call, shown).replace(url=call.url or call.address)
