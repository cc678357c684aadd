import sys

import pytest

from sendoff.model.documents import Request
from sendoff.model.errors import BrokenFileError, LimitError, UsageError
from sendoff.model.exact_json import loads
from sendoff.model.settings import Limits
from sendoff.workspace.files import DocumentFiles, read_json


@pytest.fixture
def files(tmp_path):
    return DocumentFiles(tmp_path, Limits(file_bytes=1000))


@pytest.mark.parametrize(
    ("content", "message", "hint"),
    [
        (b"url: a\nmetod: GET\n", 'a.yaml:2: Unknown key "metod".', '"method"'),
        (b"name: a\nURL: b\n", 'a.yaml:2: Unknown key "URL".', '"url"'),
        (b"url: a\ntest_script: b\n", 'a.yaml:2: Unknown key "test_script".', '"testScript"'),
        (
            b"url: a\nsettings:\n  http2: true\n  timout: 1\n",
            'a.yaml:4: Unknown key "settings.tim',
            '"timeout"',
        ),
        (
            b"url: a\nheaders:\n  - name: a\n    valeu: b\n",
            'a.yaml:4: Unknown key "headers.0.valeu"',
            '"value"',
        ),
        (b"url: a\nbody:\n  type: form\n  feilds: {}\n", 'a.yaml:4: Unknown key "body.feilds".', '"fields"'),
        (b"url: a\nbody: {sku: 1}\n", "use the key json instead", ""),
        (b"url: a\nbody: b\njson: {}\n", "body or json, not both", ""),
        (
            b"url: a\nheaders: b\n",
            'a.yaml:2: "headers" should be a mapping of names to values, or a list',
            "",
        ),
        (b"name: a\n", 'a.yaml:1: The key "url" is missing.', ""),
        (b"- a\n", "The content should be a mapping", ""),
        (b"url: a\nname: caf\xe9\n", "a.yaml:2: It is not UTF-8 text.", "UTF-8"),
    ],
)
def test_a_broken_file_is_reported_with_path_line_and_likely_key(files, content, message, hint):
    with pytest.raises(BrokenFileError) as caught:
        files.parse(content, "a.yaml", Request)

    assert message in caught.value.problem.message
    assert hint in caught.value.problem.hint


def test_a_key_that_is_blank_or_null_is_left_out(files):
    content = b"url: a\nbody: null\nauth: ~\nheaders:\nsettings: {timeout: null}\n"
    assert files.parse(content, "a.yaml", Request).as_written() == {"url": "a"}


def test_unquoted_values_keep_their_spelling_as_text_and_their_meaning_in_json(files):
    content = b"url: a\nvars: {a: True, b: null, c: 1.10}\nauth: {type: x, p: True}\njson: [True, null]\n"

    written = files.parse(content, "a.yaml", Request).as_written()

    assert written["vars"] == {"a": "True", "b": "null", "c": "1.10"}
    assert written["auth"]["p"] == "True"
    assert written["json"] == [True, None]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b'{\n"a": 1,\n}', "no comma after the last item"),
        (b'{\n// why\n"a": 1}', "a.json:2: It is not valid JSON: JSON allows no comments"),
        (b"```json\n{}\n```", "code fence"),
        (b'{"a": [1', "ends too soon"),
        (b'{\n<<<<<<< HEAD\n"a": 1\n=======\n}', "a.json:2: It has an unresolved merge conflict"),
        (b'{"a": NaN}', "NaN is not a JSON value"),
        (b'{"a": "\xe9"}', "It is not UTF-8 text"),
        pytest.param(b"[" * 300 + b"]" * 300, "past the limit nesting", id="deep"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="very deep"),
    ],
)
def test_unusable_json_is_named(content, told):
    with pytest.raises((BrokenFileError, LimitError), match=told):
        read_json(content, "a.json", Limits())


def test_data_can_be_saved_and_edited_down_to_the_nesting_limit_and_no_further(tmp_path):
    def nested(depth, innermost):
        return Request(url="a", json=loads('{"a":' * depth + innermost + "}" * depth))

    files, path = DocumentFiles(tmp_path, Limits()), tmp_path / "a.yaml"
    files.write(path, nested(199, "1"))
    files.write(path, nested(199, "2"))

    with pytest.raises(UsageError, match="not saved"):
        files.write(path, nested(240, "3"))
    assert files.read(path, Request) == nested(199, "2")


def test_a_file_past_the_size_limit_is_not_read(files, tmp_path):
    (tmp_path / "a.yaml").write_text("url: " + "a" * 1000)
    with pytest.raises(LimitError, match="fileBytes"):
        files.read(tmp_path / "a.yaml", Request)


def test_saving_what_a_file_already_holds_does_not_touch_it(files, tmp_path):
    path = tmp_path / "a.yaml"
    assert files.write(path, Request(url="a"))
    written = path.stat()

    assert not files.write(path, Request(url="a", method="get"))
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


@pytest.mark.parametrize(
    ("original", "url", "told"), [("url: a\n", "\ud83d", "not saved"), ("url: [a\n", "b", "not valid YAML")]
)
def test_a_save_that_would_lose_something_is_refused(files, tmp_path, original, url, told):
    (tmp_path / "a.yaml").write_text(original)

    with pytest.raises(UsageError, match=told):
        files.write(tmp_path / "a.yaml", Request(url="").replace(url=url))

    assert (tmp_path / "a.yaml").read_text() == original


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_saving_keeps_a_file_private(files, tmp_path):
    (tmp_path / "a.yaml").write_text("url: a\n")
    (tmp_path / "a.yaml").chmod(0o600)

    files.write(tmp_path / "a.yaml", Request(url="b"))

    assert (tmp_path / "a.yaml").stat().st_mode & 0o777 == 0o600
