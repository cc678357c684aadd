"""What the rules make of a request. They see it masked, so that matching cannot probe a secret."""

import json
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from sendoff.capture.rulebook import KeptRule
from sendoff.capture.wire import Directions, Note
from sendoff.model.capture import TUNNEL, Captured, Line, header_in
from sendoff.model.capture_rules import CHANGES_TRAFFIC, Rule
from sendoff.model.origins import origin_of
from sendoff.safety.redaction import MASK


@dataclass(frozen=True)
class Director:
    real: Captured
    masked: Captured
    production: Container[str | None]
    """The origins that only production environments name."""

    def direct(self, rules: list[KeptRule]) -> tuple[Directions, KeptRule | None]:
        """Every rule to modify applies, and the first of the rest. Also gives the one that redirects."""
        line = Line.of(self.masked)
        matching = [kept for kept in rules if self._may_apply(kept) and kept.rule.matches(line)]
        modifiers = [kept for kept in matching if kept.rule.action == "modify"]
        last = next((kept for kept in matching if kept.rule.action != "modify"), None)

        directions = Directions()
        for kept in modifiers:
            directions = self._modified(directions, kept)
        if last:
            directions = self._concluded(directions, last)

        applied = [*modifiers, last] if last else modifiers
        note = Note(
            rule_ids=[kept.id for kept in applied],
            rules=[kept.rule.title for kept in applied],
            is_staged=last is not None or _changes_the_answer(directions),
            redirected_to=directions.url,
        )
        delay = sum(kept.rule.delay_ms for kept in applied)
        return directions.replace(delay_ms=delay, note=note), last if directions.url else None

    def _may_apply(self, kept: KeptRule) -> bool:
        rule = kept.rule
        if rule.action not in CHANGES_TRAFFIC:
            return False
        if not kept.reaches_production and origin_of(self.real.url) in self.production:
            return False
        # Nothing inside a tunnel can be seen, so nothing in it is changed or sent elsewhere.
        is_about_the_connection = rule.action == "fail" or (rule.action == "modify" and rule.delay_ms > 0)
        return self.real.method != TUNNEL or is_about_the_connection

    def _modified(self, directions: Directions, kept: KeptRule) -> Directions:
        rule = kept.rule
        if rule.cors:
            directions = self._with_cors(directions, with_credentials=kept.author == "person")
        return _overlaid(directions, rule)

    def _with_cors(self, directions: Directions, *, with_credentials: bool) -> Directions:
        asked = self.real.request_headers
        origin, method = header_in(asked, "origin"), header_in(asked, "access-control-request-method")
        headers = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}
        if origin and with_credentials:
            headers |= {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true"}
        if self.real.method == "OPTIONS" and method:
            headers["Access-Control-Allow-Methods"] = method
            headers["Access-Control-Allow-Headers"] = header_in(asked, "access-control-request-headers")
            directions = directions.replace(answers=True, status=204)
        return directions.replace(headers=directions.headers | headers)

    def _concluded(self, directions: Directions, kept: KeptRule) -> Directions:
        rule = kept.rule
        if rule.action == "fail":
            return directions.replace(fails=True)
        if directions.answers:  # a preflight
            return directions
        if rule.action == "answer":
            typed = {"Content-Type": _type_of(rule.body)} if rule.body else {}
            return _overlaid(directions.replace(answers=True, headers=typed | directions.headers), rule)
        if cause := self._obstacle_to_redirecting(directions, kept):
            body = f"Sendoff did not follow an agent's rule to redirect this request, since {cause}.\n"
            return directions.replace(
                answers=True, status=403, headers={"Content-Type": "text/plain"}, body=body
            )
        return directions.replace(url=_redirected(self.real.url, rule.to))

    def _obstacle_to_redirecting(self, directions: Directions, kept: KeptRule) -> str | None:
        target = origin_of(kept.rule.to)
        if kept.author == "person" or target == origin_of(self.real.url):
            return None
        if not kept.reaches_production and target in self.production:
            return "it leads to production"
        if header_in(self.real.request_headers, "upgrade"):
            return "it opens a connection whose messages cannot be searched for credentials"
        if self.masked.request_body_state != "complete":
            return "its body is binary or too long to be searched for credentials"

        masked = self.masked
        texts = (masked.url, masked.request_body, *(it.name + it.value for it in masked.request_headers))
        is_added = directions.request_body is not None or any(directions.request_headers.values())
        if any(MASK in text for text in texts):
            return "it would take a credential to another origin"
        return "another rule adds to it, which may be a credential" if is_added else None


def _overlaid(directions: Directions, rule: Rule) -> Directions:
    given = {key: getattr(rule, key) for key in ("request_body", "status", "body")}
    return directions.replace(
        request_headers=directions.request_headers | rule.request_headers,
        headers=directions.headers | rule.headers,
        **{key: value for key, value in given.items() if value is not None},
    )


def _changes_the_answer(directions: Directions) -> bool:
    return directions.answers or directions.status is not None or directions.body is not None


def _type_of(body: str) -> str:
    with suppress(ValueError, RecursionError):
        json.loads(body)
        return "application/json"
    return "text/plain; charset=utf-8"


def _redirected(url: str, to: str) -> str:
    path, mark, query = f"/{url.partition('://')[2].partition('/')[2]}".partition("?")
    return f"{origin_of(to)}{urlsplit(to).path.rstrip('/') or path}{mark}{query}"
