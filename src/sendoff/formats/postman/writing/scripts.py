"""The scripts of an item: what its user wrote, within what makes Postman do as Sendoff does."""

import re
from collections.abc import Iterable, Iterator

from sendoff.formats.exporting import Exportable
from sendoff.formats.postman.writing import javascript
from sendoff.formats.postman.writing.checks import found_by, script_for, skipped_script_for
from sendoff.formats.postman.writing.javascript import NoCounterpartError, quoted, tight
from sendoff.formats.postman.writing.requests import Object
from sendoff.formats.remarks import Remarks
from sendoff.model import exact_json
from sendoff.model.address import Query, rows_of
from sendoff.model.documents import Folder, Request
from sendoff.model.entries import values_of
from sendoff.model.templates import names_in

_NEED_NO_ESCAPING = frozenset({"$guid", "$randomUUID", "$timestamp", "$isoTimestamp", "$randomInt"})
_TOO_LONG_FOR_A_DOUBLE = re.compile(r"[:,\[]-?[\d.]{17}")
_OTHER_DIALECT = re.compile(r"(?<![\w.])(?:(?:bru|insomnia|pw|hopp)\.\w|(?:req|res)\.[gs]et[A-Z])")


class Scripts:
    def __init__(self, exportable: Exportable, remarks: Remarks) -> None:
        self._remarks = remarks
        self._secrets = set(exportable.all_secrets)

        requests = [step.request for step in exportable.collection.steps()]
        inner: list[Folder | Request] = [*exportable.collection.folders(), *requests]
        self._scoped = list(dict.fromkeys(name for item in inner for name in self._own_variables(item)))
        self._extracted = {name for request in requests for name in request.extract}

    def events(self, item: Folder | Request, *, is_root: bool = False, fetching: str = "") -> list[Object]:
        """`fetching` gets the token for the item's auth."""
        self._remark_on(item)
        first = list(self._forgetting() if is_root else self._setting(item))
        last = [fetching] if fetching else []
        tests: list[str] = []
        if isinstance(item, Request):
            last += _escaping(item)
            tests = [*self._extracting(item), *self._checking(item)]

        sources = {
            "prerequest": "\n\n".join(filter(None, (*first, _followed_by(item.pre_request_script, last)))),
            "test": _followed_by(item.test_script, tests),
        }
        return [
            {"listen": moment, "script": {"type": "text/javascript", "exec": source.split("\n")}}
            for moment, source in sources.items()
            if source.strip()
        ]

    def _own_variables(self, item: Folder | Request) -> dict[str, str]:
        """An empty one that has a secret's name only makes way for that secret."""
        values = values_of(item.variables if isinstance(item, Folder) else item.vars)
        return {name: value for name, value in values.items() if value or name not in self._secrets}

    def _forgetting(self) -> Iterator[str]:
        if self._scoped:
            yield (
                "// Folders and requests set their variables as local ones, which must not outlast them.\n"
                f"{javascript.data(self._scoped)}.forEach((name) => pm.variables.unset(name));"
            )

    def _setting(self, item: Folder | Request) -> Iterator[str]:
        lines = []
        for name, value in self._own_variables(item).items():
            stronger = [f"!pm.iterationData.has({quoted(name)})"]
            if name in self._extracted:
                stronger.append(f"!pm.variables.has({_mark_for(name)})")
            lines.append(
                f"if ({' && '.join(stronger)}) pm.variables.set({quoted(name)}, {quoted(tight(value))});"
            )
        if lines:
            yield "\n".join(("// Its own variables, which Postman would not apply.", *lines))

    def _extracting(self, request: Request) -> Iterator[str]:
        for name, source in request.extract.items():
            try:
                line = f"extract({quoted(name)}, () => {found_by(source)});"
            except NoCounterpartError as error:
                self._remarks.add(
                    f"Postman has no counterpart of {error}, so nothing is extracted in", request.name
                )
                continue
            if name in self._scoped:
                line += f"\npm.variables.unset({quoted(name)});\npm.variables.set({_mark_for(name)}, true);"
            yield line

    def _checking(self, request: Request) -> Iterator[str]:
        for check in (it for it in request.assertions if it.enabled):
            try:
                yield script_for(check)
            except NoCounterpartError as error:
                self._remarks.add(
                    f"Postman has no counterpart of {error}, so its test is skipped in", request.name
                )
                yield skipped_script_for(check)
            if _TOO_LONG_FOR_A_DOUBLE.search(exact_json.dumps(check.options)):
                self._remarks.add("JavaScript rounds a number as long as the one checked in", request.name)
        if not all(check.enabled for check in request.assertions):
            self._remarks.add("Checks that are turned off were left out of", request.name)

    def _remark_on(self, item: Folder | Request) -> None:
        written = f"{item.pre_request_script}\n{item.test_script}"
        if _OTHER_DIALECT.search(written):
            self._remarks.add(
                "Postman cannot run the calls of another tool that are in the scripts of", item.name
            )
        if any(name in self._scoped for name in re.findall(r"""\.set\w*\(\s*["'`]([^"'`]+)""", written)):
            remark = (
                "In Postman, a folder's or a request's variable outweighs the one of its name that is set in"
            )
            self._remarks.add(remark, item.name)


def _mark_for(name: str) -> str:
    return quoted(f"{name} was extracted")


def _escaping(request: Request) -> list[str]:
    """Postman pastes values in as they are, where a quote would break JSON, and an `&` a query."""
    lines = []
    if _has_variables([exact_json.dumps(request.json_body)]):
        lines.append("if (pm.request.body?.raw) pm.request.body.raw = filled(pm.request.body.raw, inJson);")
    if _has_variables(row.value for row in rows_of(Query(request.url, request.params)) if row.enabled):
        lines.append("pm.request.url.query.each((it) => (it.value = it.value && filled(it.value, inUrl)));")
    if _has_variables(values_of(request.path_params).values()):
        lines.append(
            "pm.request.url.variables.each((it) => (it.value = it.value && filled(it.value, inUrl)));"
        )
    return ["\n".join(("// Escape the values of variables.", *lines))] if lines else []


def _has_variables(templates: Iterable[str]) -> bool:
    return any(name not in _NEED_NO_ESCAPING for template in templates for name in names_in(template))


def _followed_by(written: str, paragraphs: list[str]) -> str:
    """What follows runs also when the user's script returns early or throws, and shares no name with it."""
    if not paragraphs:
        return written
    generated = javascript.with_helpers(paragraphs)
    if not written.strip():
        return generated
    scope = javascript.block("(() => {", [generated], "})();")
    return f"try {{\n{written.rstrip()}\n" + javascript.block("} finally {", [scope], "}")
