"""Masking by name and by value."""

import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.model.settings import RedactionRules
from sendoff.safety.redaction import MASK, Redactor

ENCODINGS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda text: html.escape(html.escape(text)),
    lambda text: quote(quote(text, safe="")),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    lambda text: base64.b64encode(text.encode()).decode(),
    lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
]
secrets = st.text(st.characters(codec="utf-8"), min_size=6, max_size=24).filter(
    lambda text: text == text.strip()
)


def knowing(*values):
    redactor = Redactor()
    for value in values:
        redactor.learn(value, slot=value)
    return redactor


@settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(secrets, st.sampled_from(ENCODINGS))
def test_a_known_value_is_masked_in_any_encoding(secret, encode):
    assert encode(secret) not in knowing(secret).values(f"<{encode(secret)}>").replace(MASK, "\ud800")


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_known_value_is_masked_inside_longer_base64(user):
    masked = knowing("correct-horse-battery").text(
        base64.b64encode(f"{user}:correct-horse-battery".encode()).decode()
    )

    assert MASK in masked
    assert len(masked) < 16


def test_overlapping_secrets_become_one_mask():
    assert knowing("abcdefgh", "efghijkl").text("[abcdefghijkl]") == "[***]"


def test_a_value_under_six_characters_is_masked_only_by_name():
    assert knowing("12345").text('12345 {"password": "12345"}') == '12345 {"password": "***"}'


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('{"access_token": "abc", "n": 1.10}', '{"access_token": "***", "n": 1.10}'),
        ('{"user": {"Password" : 1234}}', '{"user": {"Password" : "***"}}'),
        ('{"body": "{\\"apiKey\\": \\"abc\\"}"}', '{"body": "{\\"apiKey\\": \\"***\\"}"}'),
        ("http://localhost/a?api_key=abc&page=2", "http://localhost/a?api_key=***&page=2"),
        ("client_secret=abc&scope=read", "client_secret=***&scope=read"),
        ("http://ada:abc@localhost/", "http://ada:***@localhost/"),
        ("<a><s:Password kind='x'>abc</s:Password></a>", "<a><s:Password kind='x'>***</s:Password></a>"),
    ],
)
def test_a_field_named_like_a_credential_is_masked_and_nothing_around_it_changes(text, masked):
    assert Redactor().body(text) == masked


@pytest.mark.parametrize(
    "text",
    ['{"nextPageToken": "abc"}', '{"token": "{{token}}"}', '{"tokenType": "bearer", "password": null}'],
)
def test_cursors_variables_and_lookalikes_stay_readable(text):
    assert Redactor().body(text) == text


@pytest.mark.parametrize(
    ("name", "value", "masked"),
    [
        ("Authorization", "Bearer abc", "Bearer ***"),
        ("X-API-Key", "abc", "***"),
        ("Cookie", "a=1; b=2", "a=***; b=***"),
        ("Set-Cookie", "a=1; Path=/", "a=***; Path=/"),
        ("Access-Control-Allow-Credentials", "true", "true"),
    ],
)
def test_headers_are_masked_by_name(name, value, masked):
    assert Redactor().header(name, value) == masked


def test_a_masked_body_is_still_json_when_the_secret_was_a_number():
    assert json.loads(knowing("123456").body('{"code": 123456, "n": 1}')) == {"code": MASK, "n": 1}


def test_a_workspace_adds_names_and_paths():
    redactor = Redactor()
    redactor.follow(RedactionRules(names=("X-Tenant",), paths=("$.people[*].card",)))

    assert redactor.header("x-tenant", "north") == MASK
    assert json.loads(redactor.body('{"people": [{"card": {"n": 4}, "age": 3}]}')) == {
        "people": [{"card": MASK, "age": 3}]
    }


@pytest.mark.parametrize("encode", [str, quote_plus, html.escape, lambda text: json.dumps(text)[1:-1]])
def test_a_whole_document_can_be_a_secret(encode):
    document = json.dumps({f"key {number}": json.dumps({"a": "\\"}) for number in range(2000)})

    assert knowing(document).values(f"<{encode(document)}>") == "<***>"
