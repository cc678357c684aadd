"""What holds for any text, in the parsers that are Sendoff's own. SENDOFF_EXAMPLES raises the count."""

import os
import shlex

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.formats.bruno.syntax import Pair, parse_bru
from sendoff.formats.bruno.writing.blocks import Blocks
from sendoff.formats.http_files.syntax import blocks_in
from sendoff.formats.snippets.reading import javascript, read_snippet
from sendoff.formats.snippets.writing import WRITERS
from sendoff.formats.snippets.writing.portable import Field, Portable
from sendoff.model import templates
from sendoff.model.errors import UsageError
from sendoff.model.load.thresholds import COMPARISONS, TIMES, Threshold, read_threshold, rules_in
from sendoff.model.settings import HttpSettings
from tests.support.parsers import LANGUAGES, repeated

seeded = settings(
    max_examples=int(os.environ.get("SENDOFF_EXAMPLES", "40")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ODD = ("é", "😀", "\0", "\x0b", "\x85", "\u2028", "\ufeff", "\u2019", "\u201c", "²", "İ", "9" * 5000)
NAMES = st.from_regex(r"[A-Za-z][A-Za-z0-9-]{0,5}", fullmatch=True)


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=12).map("".join)


def texts_in(language, without=()):
    """Short ones, of those pieces that have none of `without` in them."""
    pieces = (*LANGUAGES[language].pieces, "é", "😀", "\u2019", "\u201c")
    return texts_of(*(piece for piece in pieces if not any(part in piece for part in without)))


@pytest.mark.parametrize("name", LANGUAGES)
@seeded
@given(st.data())
def test_any_text_is_read_or_refused_with_an_error_of_sendoffs(name, data):
    language = LANGUAGES[name]
    frame, filling = data.draw(st.sampled_from(language.frames)), data.draw(texts_of(*language.pieces, *ODD))

    assert language.try_to_read(frame, filling) == language.try_to_read(frame, filling)


@pytest.mark.parametrize(
    ("name", "frame", "piece"),
    [
        ("threshold", "a…b", " "),
        ("snippet", "```\n…", "\n"),
        ("snippet", "curl a …", '"\\'),
        ("bru", "get {\n}\nheaders {\n…\n}", "a: '''" + "x" * 200 + "\n"),
        ("http", "POST /\nContent-Type: application/x-www-form-urlencoded\n\n…", "{{"),
        ("http", "POST /\n\n< a…", " "),
    ],
)
def test_a_long_text_comes_to_an_end(name, frame, piece):
    """In quadratic time each would take minutes. tests/benchmarks/parser_growth.py looks for more."""
    language = LANGUAGES[name]

    is_refused = language.try_to_read(frame, repeated(piece, 400_000)) is None

    assert is_refused == (language.try_to_read(frame, repeated(piece, 400)) is None)


def test_javascript_that_the_parser_labours_over_is_refused(monkeypatch):
    monkeypatch.setattr(javascript, "_PARSING_SECONDS", 0.005)

    with pytest.raises(UsageError, match=r"is not valid JavaScript\.$"):
        read_snippet("fetch(" + repeated("/*\n", 400_000))


@seeded
@given(texts_in("template"))
def test_a_literal_reads_no_variable_and_spells_its_text(text):
    written = templates.literal(text)

    assert set(templates.names_in(written)) <= {templates.name_in(templates.OPEN_BRACES)}
    assert templates.spelt_by(written) == text


@seeded
@given(
    st.lists(texts_in("template").filter(templates.is_variable_name), max_size=3), texts_in("template", "{}")
)
def test_each_variable_of_a_template_is_found(names, between):
    assert list(templates.names_in(between.join(map(templates.placeholder_for, names)))) == names


@seeded
@given(
    st.lists(
        st.tuples(
            texts_in("threshold", "<>=,").map(str.strip),
            st.sampled_from([*TIMES, "p95", "p99.9"]),
            st.sampled_from(list(COMPARISONS)),
            st.integers(0, 10**9),
        ),
        max_size=3,
    ),
    st.sampled_from(["", " "]),
)
def test_thresholds_are_read_as_they_were_written(rules, gap):
    texts = [gap.join((f"{scope}:" * bool(scope), *map(str, rest), "ms")).strip() for scope, *rest in rules]

    read = [read_threshold(rule) for rule in rules_in(f",{gap}".join(texts))]

    assert read == [Threshold(text, *rule) for text, rule in zip(texts, rules, strict=True)]


@pytest.mark.parametrize("language", ["curl", "fetch", "powershell"])
@seeded
@given(texts_in("snippet", ["{{"]).filter(lambda it: "{{" not in it), texts_in("snippet", "{\r\n\t"))
def test_a_snippet_that_sendoff_wrote_is_read_back(language, body, header):
    body, header = f"{body}.", f"a{header}z"
    headers = [Field("Content-Type", ("text/plain",)), Field("X-Note", (header,))]
    written = WRITERS[language](
        Portable("PUT", ("https://shop.test/",), headers, HttpSettings(), body=(body,))
    )

    request = read_snippet(written).request

    assert (request.method, request.url, request.body.text) == ("PUT", "https://shop.test/", body)
    assert [it.value for it in request.headers if it.name == "X-Note"] == [header]


@seeded
@given(texts_in("snippet", "\r").filter(lambda it: it and "{{" not in it))
def test_a_word_is_read_as_a_shell_would(body):
    words = ["curl", "shop.test", "-H", "Content-Type: text/plain", "--data-raw", body]

    assert read_snippet(shlex.join(words)).request.body.text == body


@seeded
@given(
    st.lists(
        st.builds(
            Pair,
            texts_in("bru", "\r\n\\~").filter(bool),
            texts_in("bru", ["\r", "'"]).map(str.strip),
            st.booleans(),
            texts_in("bru"),
        ),
        max_size=3,
    ),
    texts_in("bru", "\r").map(str.strip),
)
def test_a_bru_file_that_sendoff_wrote_is_read_back(pairs, text):
    blocks = Blocks(lambda *remark: None)
    blocks.pairs("headers", pairs)
    blocks.text("docs", text)

    read = parse_bru(str(blocks), "a.bru")

    assert (read.pairs("headers"), read["docs"].text) == (pairs, text)


@seeded
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["GET", "POST", "PURGE"]),
            texts_in("http", " \t\r\n").map("/{}".format),
            st.lists(st.tuples(NAMES, texts_in("http", "\r\n").map(str.strip)), max_size=2),
            st.lists(texts_in("http", "\r\n").map("a{}".format), max_size=2),
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_requests_of_a_http_file_come_apart_as_they_were_joined(requests, ending):
    lines = []
    for method, url, headers, body in requests:
        lines += [
            "###",
            f"{method} {url} HTTP/1.1",
            *(f"{name}: {value}" for name, value in headers),
            "",
            *body,
        ]

    _, *blocks = blocks_in(ending.join(lines), "a.http")

    assert [(it.method, it.url, it.headers, it.body) for it in blocks] == requests
