import httpx
import pytest

from sendoff.model.errors import UsageError
from sendoff.model.origins import UNVERIFIED, matches, origin_of, origin_pattern, with_scheme


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("HTTPS://API.Shop.test:443/a?b#c", "https://api.shop.test"),
        ("http://shop.test.:8080", "http://shop.test:8080"),
        ("http://shop.test:pass@other.test/", "http://other.test"),
        ("http://[::1]:80/", "http://[::1]"),
        ("shop.test/a", None),
        ("http://{{host}}/", None),
        ("http://shop..test/", None),
        ("http://shop.test:99999", None),
        ("http://[::1", None),
    ],
)
def test_an_origin_is_a_scheme_a_host_and_a_port(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize("host", ["straße.test", "BÜCHER.test", "注文.test"])
def test_an_international_host_is_the_one_that_would_be_connected_to(host):
    assert origin_of(f"http://{host}") == f"http://{httpx.URL(f'http://{host}').raw_host.decode()}"


@pytest.mark.parametrize(
    ("typed", "url", "is_match"),
    [
        ("https://Shop.test/orders", "https://shop.test", True),
        ("https://shop.test:443", "https://shop.test", True),
        ("shop.test", "http://shop.test", True),
        ("bücher.test", "https://bücher.test", True),
        ("localhost:*", "http://localhost:3000", True),
        ("[::1]:*", "http://[::1]:3000", True),
        ("localhost:*", "http://127.0.0.1:3000", False),
        ("https://shop.test", "http://shop.test", False),
        ("shop.test", "https://shop.test:8443", False),
        ("shop.test", "https://shop.test.other.test", False),
        ("shop.test", f"{UNVERIFIED}https://shop.test", False),
    ],
)
def test_a_pattern_allows_only_what_it_names(typed, url, is_match):
    assert matches(origin_pattern(typed), origin_of(url)) is is_match


@pytest.mark.parametrize("typed", ["", "*", "*.shop.test", "https://", "a b", "..", "user@shop.test"])
def test_what_is_not_an_origin_is_refused(typed):
    with pytest.raises(UsageError, match="not an origin"):
        origin_pattern(typed)


def test_a_url_without_a_scheme_means_http():
    assert with_scheme("localhost:3000/?next=https://a") == "http://localhost:3000/?next=https://a"
    assert with_scheme("HTTPS://a") == "HTTPS://a"
