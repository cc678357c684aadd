import pytest

from sendoff.operations.sources import headers_for, url_in

UID = "12345-0a1b2c3d-0000-4000-8000-0123456789ab"


def test_an_id_stands_for_postmans_api_only_with_a_key():
    assert url_in(UID, "collections", "key") == f"https://api.getpostman.com/collections/{UID}"
    assert url_in(UID, "collections", "") is None


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("https://api.postman.com/collections/1", True),
        ("http://api.postman.com/collections/1", False),
        ("https://api.postman.com.example.test/", False),
    ],
)
def test_postmans_key_goes_to_postman_alone(url, is_sent):
    assert bool(headers_for(url, "key")) == is_sent
