"""How an endpoint's request or its responses changed: parameters, headers, statuses and bodies."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple

from sendoff.openapi.dialect import Direction
from sendoff.openapi.diffing.composition import Shapes
from sendoff.openapi.diffing.promises import of_promises, of_retirement
from sendoff.openapi.diffing.rules import Difference, of_presence
from sendoff.openapi.diffing.schemas import SchemaComparison
from sendoff.openapi.diffing.shapes import Shape
from sendoff.openapi.loose import mapping
from sendoff.openapi.media_types import FORM, MULTIPART, bare
from sendoff.openapi.model import Content, Endpoint, Parameter, Response
from sendoff.openapi.reading import TEMPLATE_VARIABLE

_UNTYPED = (FORM, MULTIPART, "text/plain", "/xml", "+xml")
_SCALARS = frozenset({"string", "number", "integer", "boolean"})


class Placed(NamedTuple):
    place: str
    difference: Difference
    media_type: str = ""


class Messages:
    """Those of one direction."""

    def __init__(self, old: Shapes, new: Shapes, message: Direction, *, is_sent: bool) -> None:
        self._old, self._new = old, new
        self._is_sent = is_sent
        self._typed = SchemaComparison(old, new, message, is_sent=is_sent, is_text=False)
        self._texts = SchemaComparison(old, new, message, is_sent=is_sent, is_text=True)

    def requests(self, old: Endpoint, new: Endpoint) -> Iterator[Placed]:
        yield from self._parameters("", _keyed(old.parameters, old.path), _keyed(new.parameters, new.path))
        needs = (it.is_body_required if it.bodies or it.is_body_required else None for it in (old, new))
        yield from _at("body", of_presence(*needs))
        if old.bodies and new.bodies:
            yield from self._contents("body", old.bodies, new.bodies)

    def responses(self, old: Endpoint, new: Endpoint) -> Iterator[Placed]:
        before, after = ({it.status.upper(): it for it in side.responses} for side in (old, new))
        for status, response in before.items():
            place = f"response {response.status}"
            if successors := _answering(status, after, before):
                for successor in successors:
                    yield from self._response(place, response, successor)
            else:
                rule = "success-status-removed" if status.startswith(("2", "3")) else "status-removed"
                yield Placed(place, Difference(rule, "was removed"))
        for status in (it for it in after if it not in before):
            yield Placed(f"response {after[status].status}", Difference("status-added", "was added"))

    def _response(self, place: str, old: Response, new: Response) -> Iterator[Placed]:
        yield from self._parameters(f"{place} ", _keyed(old.headers), _keyed(new.headers))
        if old.contents and new.contents:
            yield from self._contents(f"{place} body", old.contents, new.contents)
        elif old.contents:
            yield from _at(f"{place} body", of_presence(True, None))
        elif new.contents:
            yield from _at(f"{place} body", of_presence(None, self._is_sent))

    def _parameters(
        self, prefix: str, old: dict[object, Parameter], new: dict[object, Parameter]
    ) -> Iterator[Placed]:
        for key, named in (new | old).items():
            before, after = old.get(key), new.get(key)
            place = f"{prefix}{named.place} {named.name}"
            if before and before.deprecated and not after and self._is_sent:
                yield Placed(place, of_retirement(before))
            elif named.place != "path":  # the path itself says which there are
                yield from _at(place, of_presence(*(it.required if it else None for it in (before, after))))
            if before and after:
                yield from _at(place, self._parameter(before, after))

    def _parameter(self, old: Parameter, new: Parameter) -> Iterator[Difference]:
        yield from of_promises(old, new)
        before, after = self._old.of((old.schema,)), self._new.of((new.schema,))
        is_list_now = _is_scalar(before) and after.is_only("array") and new.style != "deepObject"
        if self._is_sent and is_list_now and not new.media_type:  # one value is a list of one
            yield Difference("type-widened", "may now be a list", "list")
            after = self._new.of(after.inner.get("[*]", ()))

        was, now = _writing(old, before), _writing(new, after)
        if was != now and before.types == after.types:
            yield _restyled(was, now)

        is_typed = new.media_type or after.is_only("object")  # servers often take an object as JSON
        for difference in (self._typed if is_typed else self._texts).between(before, after):
            is_of_its_default = difference.rule.startswith("default-") and not difference.step
            if not is_of_its_default:
                yield difference
            elif not old.required:  # whoever leaves it out may now get something else
                yield difference._replace(rule="default-changed")

    def _contents(self, place: str, old: Sequence[Content], new: Sequence[Content]) -> Iterator[Placed]:
        followed = []
        for before in old:
            if (after := self._successor(before, new)) is None:
                gone = Difference(
                    "media-type-removed", f"may no longer be {before.media_type}", _bare(before)
                )
                yield Placed(place, gone)
                continue
            followed.append(after.media_type)
            differences = self._content(before, after)
            yield from (Placed(f"{place} $", it, before.media_type) for it in differences)
        for after in (it for it in new if it.media_type not in followed):
            yield Placed(
                place, Difference("media-type-added", f"may now be {after.media_type}", _bare(after))
            )

    def _content(self, old: Content, new: Content) -> Iterator[Difference]:
        before, after = self._old.of((old.schema,)), self._new.of((new.schema,))
        yield from (self._texts if _bare(old).endswith(_UNTYPED) else self._typed).between(before, after)

        kept = before.properties.keys() & after.properties
        for name in old.encoding | new.encoding:
            was, now = _encoding(old, name), _encoding(new, name)
            if was != now and name in kept and not _is_scalar(self._new.of(after.properties[name])):
                yield _restyled(was, now)._replace(step=f".{name}")

    def _successor(self, old: Content, new: Sequence[Content]) -> Content | None:
        """A server may take more than it did, and may answer with a more specific type than it did."""
        was = _bare(old)

        def suits(now: str) -> bool:
            if self._is_sent:
                return fnmatchcase(was, now)
            return fnmatchcase(now, was) or now.endswith(f"+{was.partition('/')[2]}")

        exact = (it for it in new if it.media_type == old.media_type)
        same = (it for it in new if _bare(it) == was)
        return next(chain(exact, same, (it for it in new if suits(_bare(it)))), None)


def _at(place: str, differences: Iterable[Difference]) -> Iterator[Placed]:
    return (Placed(place, it) for it in differences)


def _restyled(was: str, now: str) -> Difference:
    return Difference("style-changed", f"is now written as {now}, and not as {was}", now)


def _keyed(parameters: Sequence[Parameter], path: str = "") -> dict[object, Parameter]:
    """A path parameter's name is never sent, so it goes by its position. A header's has no letter case."""
    variables = TEMPLATE_VARIABLE.findall(path)

    def key(parameter: Parameter) -> object:
        if parameter.place == "path" and parameter.name in variables:
            return variables.index(parameter.name)
        return parameter.place, parameter.name.lower() if parameter.place == "header" else parameter.name

    return {key(it): it for it in parameters}


def _answering(status: str, new: dict[str, Response], old: dict[str, Response]) -> list[Response]:
    """A code may have become its range, and a range its codes."""
    if found := new.get(status) or new.get(f"{status[:1]}XX"):
        return [found]
    is_range = status.endswith("XX")
    return [it for code, it in new.items() if is_range and code[:1] == status[:1] and code not in old]


def _is_scalar(shape: Shape) -> bool:
    return shape.types is not None and shape.types <= _SCALARS


def _writing(parameter: Parameter, shape: Shape) -> str:
    if parameter.media_type:
        return parameter.media_type
    if _is_scalar(shape):
        return parameter.style if parameter.style in ("label", "matrix") else "plain text"
    is_the_same_exploded = parameter.style == "deepObject" or (
        parameter.style == "simple" and shape.is_only("array")
    )
    return (
        f"{parameter.style}, exploded" if parameter.explode and not is_the_same_exploded else parameter.style
    )


def _encoding(content: Content, name: str) -> str:
    encoding = mapping(content.encoding.get(name))
    style = str(encoding.get("style") or "form")
    return f"{style}, exploded" if encoding.get("explode", style == "form") is True else style


def _bare(content: Content) -> str:
    return bare(content.media_type)
