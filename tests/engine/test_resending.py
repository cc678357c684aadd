import pytest

from sendoff.engine.resending import remake
from sendoff.model.results import Header, SentRequest


@pytest.mark.parametrize(
    ("body", "headers", "kept", "note"),
    [
        ("", {}, None, ""),
        ("é", {"Content-Length": "2"}, "é", ""),
        ("the start", {"Content-Length": "900000"}, "the start", "did not keep the body exactly"),
        ("<file a.pdf>", {"Content-Length": "900"}, None, "the body is left out"),
        ("a=1", {"Content-Type": "multipart/form-data; boundary=x"}, None, "the body is left out"),
    ],
)
def test_a_body_that_history_does_not_have_whole_is_noted(body, headers, kept, note):
    listed = [Header(name=name, value=value) for name, value in headers.items()]

    request, notes = remake(SentRequest(method="POST", url="http://localhost/", headers=listed, body=body))

    assert (request.body and request.body.text, request.headers) == (kept, ())
    assert note in "".join(notes)
    assert bool(notes) == bool(note)
