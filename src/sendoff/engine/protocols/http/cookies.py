"""The cookie jar of one environment."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from email.message import Message
from email.utils import formatdate
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.request import Request

from sendoff.model.origins import over_http
from sendoff.safety.redaction import Redactor

_ISSUER = "sendoff-issuer"
_USERINFO = re.compile(r"^([^/]*//)[^/?#]*@")


class Listed(NamedTuple):
    attributes: dict[str, Any]
    """Under Postman's names, and without the value."""

    value: str
    issuer: str


class _Policy(DefaultCookiePolicy):
    """A browser's rules, and on top of them the caller's say over each cookie's issuer."""

    def __init__(self) -> None:
        super().__init__(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self.admits: Callable[[str], bool] = lambda issuer: True
        self.admitted: list[Cookie] | None = None

    def return_ok(self, cookie: Cookie, request: Request) -> bool:
        is_admitted = super().return_ok(cookie, request) and self.admits(issuer_of(cookie))
        if is_admitted and self.admitted is not None:
            self.admitted.append(cookie)
        return is_admitted

    def return_ok_domain(self, cookie: Cookie, request: Request) -> bool:
        # The standard library takes `localhost` for `localhost.local`, and so misses Domain=localhost.
        return cookie.domain == f".{request.origin_req_host}" or super().return_ok_domain(cookie, request)

    def return_ok_secure(self, cookie: Cookie, request: Request) -> bool:
        # Browsers count this machine as secure, which local development relies on.
        is_local = request.origin_req_host in ("localhost", "127.0.0.1", "[::1]")
        return not cookie.secure or request.type == "https" or is_local


class Jar:
    def __init__(self, stored: Mapping[str, str], redactor: Redactor) -> None:
        self._policy = _Policy()
        self._jar = CookieJar(self._policy)
        self._redactor = redactor
        self._stored = dict(stored)
        self.add(stored)

    def __iter__(self) -> Iterator[Cookie]:
        return iter(self._jar)

    def add(self, stored: Mapping[str, str]) -> None:
        for content in stored.values():
            self._keep(Cookie(**json.loads(content)))

    def as_stored(self) -> dict[str, str]:
        return {key_of(cookie): _serialised(cookie) for cookie in self._jar}

    def header_for(self, url: str, admits: Callable[[str], bool]) -> str | None:
        """The Cookie header for `url`, from those cookies whose issuer the caller admits."""
        if not len(self._jar):
            return None
        request = _request_to(url)
        self._policy.admits = admits
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def receive(self, url: str, headers: list[tuple[str, str]], issuer: str) -> None:
        message = Message()
        for name, value in headers:
            if name.lower() == "set-cookie":
                message[name] = value
        if not message:
            return

        request = _request_to(url)
        response: Any = SimpleNamespace(info=lambda: message)
        for cookie in self._jar.make_cookies(response, request):
            if self._policy.set_ok(cookie, request):
                cookie.set_nonstandard_attr(_ISSUER, issuer)
                self._keep(cookie)

    def listed(self, url: str) -> list[Listed]:
        """The cookies that would go to `url`."""
        return [
            Listed(_attributes(cookie), cookie.value or "", issuer_of(cookie))
            for cookie in self._matching(url)
        ]

    def remove(self, url: str, names: list[str] | None) -> None:
        """With None, all that would go to `url`."""
        for cookie in self._matching(url):
            if names is None or cookie.name in names:
                self._jar.clear(cookie.domain, cookie.path, cookie.name)

    def empty(self) -> None:
        self._jar.clear()

    def _matching(self, url: str) -> list[Cookie]:
        """The standard library says only which header it would write, so the policy notes what it let in."""
        matching: list[Cookie] = []
        self._policy.admitted = matching
        self.header_for(url, lambda issuer: True)
        self._policy.admitted = None
        return matching

    def take_changes(self) -> dict[str, str | None]:
        """What to write to the shelf to bring it up to date."""
        self._jar.clear_expired_cookies()
        current = self.as_stored()
        changes = {
            key: current.get(key)
            for key in current | self._stored
            if current.get(key) != self._stored.get(key)
        }
        self._stored = current
        return changes

    def _keep(self, cookie: Cookie) -> None:
        self._jar.set_cookie(cookie)
        self._redactor.learn((cookie.value or "").strip('"'), slot=("cookie", key_of(cookie)))


def without_overridden(from_jar: str, typed: str) -> str:
    """Both are Cookie headers. A cookie that was typed out takes the place of the jar's."""
    names = {pair.partition("=")[0].strip() for pair in typed.split(";")}
    return "; ".join(pair for pair in from_jar.split("; ") if pair.partition("=")[0] not in names)


def _request_to(url: str) -> Request:
    """Without any `user:password@`, which the standard library would store as part of the domain."""
    return Request(_USERINFO.sub(r"\1", over_http(url)))


def issuer_of(cookie: Cookie) -> str:
    return cookie.get_nonstandard_attr(_ISSUER) or ""


def host_of(cookie: Cookie) -> str:
    """The standard library adds `.local` to a host that has no dot."""
    bare = cookie.domain.lstrip(".")
    dotless = bare.removesuffix(".local")
    return bare if "." in dotless else dotless


def is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly")))


def _attributes(cookie: Cookie) -> dict[str, Any]:
    return {
        "name": cookie.name,
        "domain": host_of(cookie),
        "path": cookie.path,
        "expires": cookie.expires and formatdate(cookie.expires, usegmt=True),
        "secure": cookie.secure,
        "httpOnly": is_http_only(cookie),
        "hostOnly": not cookie.domain_specified,
    }


def key_of(cookie: Cookie) -> str:
    return f"{cookie.domain} {cookie.path} {cookie.name}"


def _serialised(cookie: Cookie) -> str:
    return json.dumps({name.removeprefix("_"): value for name, value in vars(cookie).items()})
