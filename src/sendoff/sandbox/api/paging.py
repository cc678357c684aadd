"""A list in pages, by the parameters and the envelope that its endpoint declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from urllib.parse import urlencode

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import one_or_more, sequence
from sendoff.openapi.model import Parameter
from sendoff.openapi.schemas import type_of
from sendoff.sandbox.api.fitting import Fitter, Keys, wrapped
from sendoff.sandbox.api.inputs import Inputs
from sendoff.sandbox.api.plans import Plan, folded
from sendoff.sandbox.api.store import Record, Shelf
from sendoff.sandbox.messages import Call

_SIZE = r"(page)?(limit|size)|perpage|max(results|items)|top|first|take"
_OFFSET = r"(page)?offset|skip|start(index|at)?"
_PAGE = r"(current)?page(number|num|no|index)?"
_CURSOR = (
    r"(page|next|start)?cursor|(starting|page)?after|(next|page|nextpage|continuation)token|marker|sinceid"
)
_PARAMETERS = {"size": f"{_SIZE}|count", "offset": _OFFSET, "cursor": _CURSOR, "page": _PAGE}
_OWN_CURSOR = re.compile(r"after-([0-9]{1,12})")
_USUAL_SIZE, _LARGEST_SIZE = 20, 1000


class CursorError(Exception):
    """A cursor is not one that the list gave out."""


@dataclass(frozen=True)
class Page:
    records: list[Record]
    total: int
    start: int
    size: int
    following: dict[str, Json]
    """The parameter that asks for the next page, if there is one."""

    next_url: str | None


class Pager:
    def __init__(self, plan: Plan, fitter: Fitter) -> None:
        self._plan = plan
        self._fitter = fitter
        in_query = [it for it in plan.endpoint.parameters if it.place == "query"]
        self._by_role: dict[str, Parameter] = {
            role: it
            for role, names in _PARAMETERS.items()
            for it in in_query
            if re.fullmatch(names, folded(it.name))
        }
        fields = {folded(name): name for name in fitter.properties(plan.shown.record)}
        self._filters = {
            it.name: fields[spelling]
            for it in in_query
            for spelling in (f"{folded(it.name)}list", f"{folded(it.name)}s", folded(it.name))
            if spelling in fields and it not in self._by_role.values()
        }

    def page(self, shelf: Shelf, inputs: Inputs, call: Call) -> Page:
        records = list(shelf.records.values())
        for name in self._filters.keys() & inputs.query.keys():
            wanted = set(_texts_in(inputs.query[name]))
            records = [
                it for it in records if not wanted.isdisjoint(_texts_in(it.fields.get(self._filters[name])))
            ]

        size = self._size(inputs)
        start = self._start(shelf, records, inputs, size)
        chosen = records[start : start + size]
        following = self._following(chosen, start, size) if chosen and start + size < len(records) else {}
        query = urlencode(
            [*(it for it in call.query if it[0] not in following), *following.items()], errors="replace"
        )
        url = f"http://{call.headers.get('host', 'localhost')}{call.path}?{query}" if following else None
        return Page(chosen, len(records), start, size, following, url)

    def envelope(self, page: Page, items: list[Json]) -> Json:
        """What is around the list."""
        shown = self._plan.shown
        return self._around(shown.whole, page, shown.keys, items) if shown.keys else items

    def _size(self, inputs: Inputs) -> int:
        usual = _USUAL_SIZE if self._by_role else _LARGEST_SIZE
        most = self._fitter.flat(self._fitter.at(self._plan.shown.whole, self._plan.shown.keys)).get(
            "maxItems"
        )
        return min(self._number("size", inputs, usual), most if type(most) is int else _LARGEST_SIZE)

    def _start(self, shelf: Shelf, records: list[Record], inputs: Inputs, size: int) -> int:
        if (cursor := self._by_role.get("cursor")) and (
            given := exact_json.text_of(inputs.query.get(cursor.name, ""))
        ):
            if own := _OWN_CURSOR.fullmatch(given):
                number = int(own[1])
            elif given in shelf.records:
                number = shelf.records[given].number
            else:
                raise CursorError(f"The query parameter {cursor.name} is not a cursor of this list.")
            return sum(it.number <= number for it in records)
        pages_before = max(self._number("page", inputs, self._first_page) - self._first_page, 0)
        return self._number("offset", inputs, 0) or pages_before * size

    def _following(self, chosen: list[Record], start: int, size: int) -> dict[str, Json]:
        if cursor := self._by_role.get("cursor"):
            is_an_id = re.search("after|id", folded(cursor.name)) or not self._fitter.fits(
                "after-1", cursor.schema
            )
            return {cursor.name: chosen[-1].id if is_an_id else f"after-{chosen[-1].number}"}
        if offset := self._by_role.get("offset"):
            return {offset.name: start + size}
        if page := self._by_role.get("page"):
            return {page.name: start // size + self._first_page + 1}
        return {}

    @property
    def _first_page(self) -> int:
        schema = self._fitter.flat(page.schema) if (page := self._by_role.get("page")) else {}
        return 0 if schema.get("default", schema.get("minimum")) == 0 else 1

    def _number(self, role: str, inputs: Inputs, usual: int) -> int:
        if (parameter := self._by_role.get(role)) is None:
            return usual
        given = exact_json.text_of(
            inputs.query.get(parameter.name, self._fitter.flat(parameter.schema).get("default"))
        )
        return int(given) if given.isascii() and given.isdigit() and len(given) < 100 else usual

    def _around(self, schema: Json, page: Page, keys: Keys, items: list[Json], depth: int = 0) -> Json:
        made: dict[str, Json] = {}
        required = sequence(self._fitter.flat(schema).get("required"))
        for name, own in self._fitter.properties(schema).items():
            if keys == (name,):
                made[name] = items
            elif self._fitter.properties(own) and depth < 2:
                made[name] = self._around(
                    own, page, keys[1:] if keys[:1] == (name,) else (), items, depth + 1
                )
            elif candidates := self._meanings(folded(name), own, page):
                candidates += [""] * (name in required)
                made |= next(({name: it} for it in candidates if self._fitter.fits(it, own)), {})
        return made or wrapped(items if keys else {}, keys)

    def _meanings(self, name: str, schema: Json, page: Page) -> list[Json]:
        """What a field of that name could hold, the likeliest first."""
        position = next(iter(page.following.values()), None)
        has_more, size = page.start + page.size < page.total, page.size or 1
        if type_of(self._fitter.flat(schema)) == "boolean":
            if re.search("more|next|truncated", name):
                return [has_more]
            return {"last": [not has_more], "first": [not page.start], "success": [True], "ok": [True]}.get(
                name, []
            )
        if re.search("^next|^(end)?cursor$|^after$|continuation", name):
            is_link = re.search("ur[il]|link|href", name) or name == "next"
            as_text = None if position is None else str(position)
            return [page.next_url, position] if is_link else [position, as_text]

        by_name: dict[str, list[Json]] = {
            r"prev.*": [None],
            r"(total|num|last)pages?|pagecount|pages": [ceil(page.total / size)],
            r"total.*|.*(count|total)": [page.total],
            _SIZE: [page.size],
            _OFFSET: [page.start],
            f"{_PAGE}|number": [page.start // size + self._first_page],
        }
        return next((values for names, values in by_name.items() if re.fullmatch(names, name)), [])


def _texts_in(value: Json) -> Iterator[str]:
    """A filter finds a value in a list, or in an object, as `author=ann` finds `{"name": "ann"}`."""
    for item in one_or_more(value) if isinstance(value, list) else [value]:
        yield from map(exact_json.text_of, item.values() if isinstance(item, dict) else [item])
