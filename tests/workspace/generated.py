"""Hypothesis strategies: any document, and request files in the styles that people write by hand."""

import json
from dataclasses import dataclass

from hypothesis import strategies as st

from sendoff.model import exact_json
from sendoff.model.documents import Environment, Example, Examples, Folder, Manifest, Request

AWKWARD = [
    "", " ", "no", "No", "y", "null", "~", "true", "True", "010", "0x1F", "1.10", "1e3", "1:30",
    "1_000", "-0", ".inf", "2024-01-02", "<<", "=", "-", "- a", "? a", "a: b", "a #b", "#a", "a:",
    "{{x}}", "[a]", "a, b", "*a", "&a", "!a", "|", ">", "%a", "@a", "'", '"', "\\", "---", "...", "a\n",
    "a\n\n", "\na", " a\nb", "\ta\nb", "a\r\nb", "a\n ", "a\n---\nb", "a\n# b\n", "é😀", "\x85",
    "\u2028", "\ufeff", "\xa0", "k" * 1100,
]  # fmt: skip

texts = st.one_of(
    st.sampled_from(AWKWARD), st.text("ab \n\t:#-'\"{},", max_size=8), st.text(st.characters(codec="utf-8"))
)
numbers = st.sampled_from(["0", "-0", "7", "1.10", "1e400", "1E+2", "9007199254740993"]).map(exact_json.loads)
data = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


def _some_of(required: dict[str, st.SearchStrategy] | None = None, **optional: st.SearchStrategy):
    return st.fixed_dictionaries(required or {}, optional=optional)


_rows = st.lists(_some_of({"name": texts}, value=texts, enabled=st.booleans(), description=texts), max_size=3)
_entries = _rows | st.dictionaries(texts, texts, max_size=3)
_settings = _some_of(
    timeout=st.integers(0, 9999), verifyTls=st.booleans(), caFiles=st.lists(texts, max_size=2)
)
_auth = _some_of({"type": st.sampled_from(["bearer", "none"])}, token=texts, extra=data)
_bodies = st.one_of(
    texts,
    _some_of({"type": st.sampled_from(["json", "xml"])}, text=texts),
    _some_of({"type": st.just("form")}, fields=_entries),
    _some_of(
        {"type": st.just("multipart")}, parts=st.lists(_some_of({"name": texts}, file=texts), max_size=2)
    ),
    _some_of({"type": st.just("graphql")}, query=texts, variables=texts),
)
_checks = st.lists(_some_of({"type": st.just("equals")}, enabled=st.booleans(), expected=data), max_size=3)

requests = st.builds(
    lambda keys, body: Request.model_validate(keys | body),
    _some_of(
        {"url": texts},
        name=texts,
        method=st.sampled_from(["GET", "post"]),
        headers=_entries,
        auth=_auth,
        extract=st.dictionaries(texts, texts, max_size=2),
        assertions=_checks,
        testScript=texts,
        settings=_settings,
    ),
    _some_of(body=_bodies) | _some_of(json=data),
)
folders = _some_of(name=texts, docs=texts, variables=_entries, auth=_auth).map(Folder.model_validate)
environments = _some_of(
    production=st.booleans(), variables=_entries, secrets=st.lists(texts, max_size=3)
).map(Environment.model_validate)
examples = st.lists(st.builds(Example, name=texts, body=texts, request=requests), max_size=2).map(
    lambda found: Examples(examples=found)
)
manifests = _some_of({"format": st.just(1)}, name=texts, variables=_entries, settings=_settings).map(
    Manifest.model_validate
)

_SCALARS = [
    "plain", "two  words", "é😀", "1.10", "010", "no", "on", "2024-01-02", "2024-01-02T03:04:05Z",
    "1:30", "0x1F", "True", "8080", "1e3", "'it''s'", "'# not a comment'", '"{{x}}"',
    json.dumps("a\tb\u00e9"), '""',
]  # fmt: skip
_scalars = st.sampled_from(_SCALARS)
_remarks = st.sampled_from(["", "", "  ", " # why", "    #tight: - [x"])
_asides = st.sampled_from(["", "", "\n", "# about the next\n", "\n# a section\n\n"])


@dataclass(frozen=True)
class HandWritten:
    """A request's file in pieces: each top-level key's lines, and what surrounds them."""

    pieces: list[tuple[str | None, str]]

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)

    def around(self, key: str) -> tuple[str, str]:
        index = [name for name, _ in self.pieces].index(key)
        return HandWritten(self.pieces[:index]).text, HandWritten(self.pieces[index + 1 :]).text


@st.composite
def _text_value(draw: st.DrawFn, indent: str) -> str:
    header = draw(st.sampled_from(["|", "|-", ">", ">-"]))
    return draw(
        st.sampled_from(
            [
                f" {draw(_scalars)}{draw(_remarks)}",
                f"   {draw(_scalars)}",
                f" {header}{draw(_remarks)}\n{indent}one\n\n{indent}  # two\n{indent}three",
                f" wrapped\n{indent}over lines",
                f'\n{indent}"on the next line"',
            ]
        )
    )


@st.composite
def _mapping(draw: st.DrawFn, indent: str) -> str:
    first, second, remark = f"A: {draw(_scalars)}", f"'B':  {draw(_scalars)}", draw(_remarks)
    return draw(
        st.sampled_from(
            [
                f" {{{first},{second}}}{remark}",
                f" {{ {first}, {second} }}",
                f" {{\n{indent}{first},{remark}\n{indent}{second},\n{indent}}}",
                f"{remark}\n{indent}{first}{remark}\n{indent}# inside\n\n{indent}{second}",
            ]
        )
    )


@st.composite
def _list(draw: st.DrawFn, indent: str, first_key: str, second_key: str) -> str:
    margin = draw(st.sampled_from(["", indent]))
    first, second = f"{first_key}: A", f"{second_key}: {draw(_scalars)}"
    items = [
        f"\n{margin}- {{ {first}, {second} }}{draw(_remarks)}",
        f"\n{margin}- {second}\n{margin}  {first}\n{margin}  enabled: true",
        f"\n{margin}# an item\n{margin}-   {first}\n{margin}    enabled: false",
        f"\n{margin}-\n{margin}  {first}",
    ]
    return "".join(draw(st.lists(st.sampled_from(items), min_size=1, max_size=3)))


@st.composite
def hand_written(draw: st.DrawFn) -> HandWritten:
    indent = draw(st.sampled_from(["  ", "    "]))
    values = {
        "url": _text_value(indent),
        "name": _text_value(indent),
        "description": _text_value(indent),
        "method": st.sampled_from([" GET", " post # lower case", ""]),
        "headers": _mapping(indent),
        "params": _list(indent, "name", "value"),
        "json": _mapping(indent) | _list(indent, "a", "b"),
        "assertions": _list(indent, "type", "expected"),
        "settings": st.sampled_from([" {timeout: 5s}", f"\n{indent}http2: True", " {}", " ~"]),
    }
    pieces: list[tuple[str | None, str]] = [(None, draw(st.sampled_from(["", "\ufeff"])))]
    pieces.append((None, draw(st.sampled_from(["", "---\n", "# top\n--- # start\n", "%YAML 1.2\n---\n"]))))
    for key in draw(st.permutations(list(values))):
        pieces += [(None, draw(_asides)), (key, f"{key}:{draw(values[key])}"), (None, "\n")]
    pieces.append((None, draw(st.sampled_from(["", "\n\n", "# the end", "...\n"]))))

    newline = draw(st.sampled_from(["\n", "\r\n"]))
    return HandWritten([(key, text.replace("\n", newline)) for key, text in pieces])
