"""What no program here can be asked: Windows' quoting, pasted text, notes and refusals."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sendoff.formats.snippets.reading import read_snippet
from sendoff.model.errors import UsageError

CLEAN = """curl 'https://shop.test/a?b=1&c=%20' \\
  -H 'Content-Type: application/json' \\
  --data-raw '{"a":"x & 5%y"}'"""


@pytest.mark.parametrize(
    "snippet",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\\\n", "\\  \n"),
        CLEAN.replace("  -", "\xa0\xa0-"),
        CLEAN.replace("\n", " "),
        f"RESPONSE=$({CLEAN})\necho $RESPONSE",
        f'RESPONSE="$({CLEAN} | jq .id)"',
        f"if ! {CLEAN}; then exit 1; fi",
        f"\ufeff$ {CLEAN}\n",
        f"```bash\n# Use fetch() or this\n{CLEAN}\n```\n",
        r"""curl ^"https://shop.test/a?b=1^&c=^%^20^" ^
  -H ^"Content-Type: application/json^" ^
  --data-raw ^"^{^\^"a^\^":^\^"x ^& 5^%^y^\^"^}^" """,
        r"""C:\Users\me> curl.exe "https://shop.test/a?b=1&c=%20" ^
  -H "Content-Type: application/json" -d "{""a"":""x & 5%y""}" """,
        """curl.exe 'https://shop.test/a?b=1&c=%20' `
  -H "Content-Type: application/json" `
  -d '{"a":"x & 5%y"}'""",
    ],
)
def test_one_command_is_read_the_same_however_it_was_copied(snippet):
    assert read_snippet(snippet).request == read_snippet(CLEAN).request


@pytest.mark.parametrize("blank", ["http://a.test/<order id>/lines", "http://a.test -u <name>:<password>"])
def test_a_blank_left_by_documentation_is_not_taken_for_a_redirection(blank):
    with pytest.raises(UsageError, match="There is a <placeholder>"):
        read_snippet(f"curl {blank}")


def test_an_aws_scope_that_the_flag_leaves_out_comes_from_the_host():
    def scope(provider):
        snippet = f"curl -u id:key --aws-sigv4 {provider} https://sqs.eu-west-1.amazonaws.com/"
        options = read_snippet(snippet).request.auth.options
        return options["service"], options["region"]

    assert [scope("aws:amz"), scope("aws:amz:us-west-2:s3")] == [("sqs", "eu-west-1"), ("s3", "us-west-2")]


@pytest.mark.parametrize(
    "snippet",
    [
        'fetch("http://a.test", {headers: {Authorization: "Basic " + btoa("a:b")}})',
        'try {\n  irm http://a.test -Headers @{Authorization = "Basic YTpi"}\n} catch { $_ }',
    ],
)
def test_code_as_documentation_writes_it_is_read(snippet):
    expected = read_snippet("curl http://a.test -H 'Authorization: Basic YTpi'").request

    assert read_snippet(snippet).request.headers == expected.headers


def test_a_line_break_in_a_body_survives_cmd():
    assert read_snippet('curl ^"http://a.test^" --data-raw ^"one^\n\ntwo^"').request.body.text == "one\ntwo"


@pytest.mark.parametrize(
    "snippet",
    [
        'curl a.test -H "X-Who: $WHO"',
        'curl a.test -H "X-Who: %WHO%"',
        "curl a.test -H 'X-Who: {{WHO}}'",
        "fetch('a.test', {headers: {'X-Who': process.env.WHO}})",
        "curl a.test -Headers @{'X-Who' = $WHO}",
        "irm a.test -Headers @{'X-Who' = $env:WHO}",
    ],
)
def test_a_variable_stays_a_variable(snippet, monkeypatch):
    monkeypatch.setenv("WHO", "from the environment")

    assert read_snippet(snippet).request.headers[0].value == "{{WHO}}"


def test_no_command_is_run_and_no_file_is_read(tmp_path):
    before = set(tmp_path.rglob("*"))

    snippet = read_snippet('touch one; curl a.test -H "X-A: $(touch two)" -d @missing.json -o three > four')

    assert set(tmp_path.rglob("*")) == before
    assert snippet.request.headers[0].value == "{{commandOutput}}"
    assert snippet.files == ("missing.json",)


def test_flags_become_settings_or_notes():
    snippet = read_snippet(
        "curl -skLm 1.5 --retry 3 --brand-new x http://a.test -x p.test:81 -U me:p@ss -c jar"
    )

    assert snippet.request.url == "http://a.test"
    assert snippet.request.settings.as_written() == {
        "timeout": 1500,
        "followRedirects": True,
        "verifyTls": False,
        "proxy": "http://me:p%40ss@p.test:81",
    }
    assert snippet.notes[1:] == [f"--{flag} was ignored." for flag in ("retry", "brand-new", "cookie-jar")]


@pytest.mark.parametrize(
    ("snippet", "cause"),
    [
        ("wget a.test", "no request in it"),
        ("curl -s", "no URL"),
        ("curl a.test -H", "--header has no value"),
        ("curl a.test \\\n -d 'open", "never closed, at line 2"),
        ("curl a.test/?a=1&b=2", "unquoted &"),
        ("curl a.test\n  -H 'A: b'", "begins with a flag"),
        ("curl a.test -H \u201cA: b\u201d", "typographic quote"),
        ("curl a.test \u2013X POST", "typographic dash"),
        ("curl a.test -m soon", "takes a number"),
        ("curl a.test -d a -d @b", "joins a file"),
        ("make | curl a.test -d @-", "another program"),
        (r"curl a.test -d $'\xff'", "not text"),
        (r"curl a.test -H $'A: b\r\nC: d'", "line break"),
        ("fetch('a.test', {", "not valid JavaScript"),
        ("fetch('a.test',\n{body: sign()})", "Line 2 .* only running"),
        ("let a = 'x'; a += 'y'; fetch(a)", "only running"),
        ("fetch('a.test', {body: {a: 1}})", "not text"),
        ("iwr a.test -Body (Get-Date)", "only running"),
        ("iwr a.test -Headers $missing", "not in the snippet"),
        ("iwr a.test -Body " + "(" * 2000, "nested too deeply"),
        ("A=x;" + "A=$A$A;" * 60 + "curl $A", "without end"),
        ("var a='x';" + "var a=a+a;" * 30 + "fetch(a)", "without end"),
        ("http a.test n:=nope", "not JSON"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_names_its_cause(snippet, cause):
    with pytest.raises(UsageError, match=cause):
        read_snippet(snippet)


PIECES = [
    *"'\"`\\$^%(){}[]<>|&;#@=:,+.- \n",
    *(
        "a",
        "1",
        " -d ",
        " -F ",
        " -H ",
        " -Body ",
        " -Form ",
        "@{",
        "$'",
        "<<",
        "\\u",
        "{{",
        "}}",
        "$a",
        "$null",
    ),
]


@settings(max_examples=500, deadline=None, database=None)
@given(
    st.sampled_from(["curl a ", 'curl ^"a^" ', "http a ", "iwr a ", "fetch('a', {body:"]),
    st.lists(st.sampled_from(PIECES), max_size=12),
)
def test_a_mangled_snippet_is_read_or_refused(start, pieces):
    try:
        request = read_snippet(start + "".join(pieces) + ("})" if "fetch" in start else "")).request
    except UsageError:
        return
    assert request.url
