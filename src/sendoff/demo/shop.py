"""What the demo API does: a login, orders that only a logged-in user may see, and a help desk."""

import secrets
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import count
from typing import NamedTuple

from sendoff.model.exact_json import Json

USERNAME = "demo"
PASSWORD = "open-sesame"

PRICES_IN_CENTS = {"A-1": 1250, "B-2": 499, "C-3": 8900}
MOST_OF_ONE_KIND = 1000

_POLICIES = {
    "return": "Returns are free for 30 days after delivery.",
    "shipping": "Shipping takes 2 working days.",
    "cancel": "You can cancel an order until it has been shipped.",
}


class Reply(NamedTuple):
    status: HTTPStatus
    body: Json = None
    is_stream: bool = False
    """Then its body is a list, of which each is an event."""


def refusal(status: HTTPStatus, message: str) -> Reply:
    return Reply(status, {"error": message})


def _help_with(question: str) -> str:
    known = (policy for topic, policy in _POLICIES.items() if topic in question.lower())
    return next(known, "I cannot help with that.")


@dataclass
class Shop:
    _tokens: set[str] = field(default_factory=set)
    _orders: dict[str, dict[str, Json]] = field(default_factory=dict)
    _numbers: "count[int]" = field(default_factory=lambda: count(1001))

    def answer(self, method: str, path: str, authorization: str, body: dict[str, Json]) -> Reply:
        match method, path.strip("/").split("/"):
            case "GET", ["health"]:
                return Reply(HTTPStatus.OK, {"status": "up", "orders": len(self._orders)})
            case "GET", ["prices"]:
                prices = [{"sku": sku, "cents": cents} for sku, cents in PRICES_IN_CENTS.items()]
                return Reply(HTTPStatus.OK, prices, is_stream=True)
            case "POST", ["login"]:
                return self._log_in(body)
            case "POST", ["help"]:
                return Reply(HTTPStatus.OK, {"answer": _help_with(str(body.get("question")))})
            case "POST", ["alerts"]:  # where the sample's monitor reports
                return Reply(HTTPStatus.OK, {"heard": body.get("event")})
            case _, ["orders", *_] if authorization.removeprefix("Bearer ") not in self._tokens:
                return refusal(HTTPStatus.UNAUTHORIZED, "Log in first, and send the token as a bearer token.")
            case _:
                return self._answer_on_orders(method, path, body)

    def _answer_on_orders(self, method: str, path: str, body: dict[str, Json]) -> Reply:
        match method, path.strip("/").split("/"):
            case "GET", ["orders"]:
                return Reply(HTTPStatus.OK, {"items": [*self._orders.values()], "total": len(self._orders)})
            case "POST", ["orders"]:
                return self._create_order(body)
            case "GET", ["orders", order_id] if order_id in self._orders:
                return Reply(HTTPStatus.OK, self._orders[order_id])
            case "DELETE", ["orders", order_id] if order_id in self._orders:
                self._orders[order_id]["status"] = "cancelled"
                return Reply(HTTPStatus.OK, self._orders[order_id])
            case _:
                return refusal(HTTPStatus.NOT_FOUND, f"Nothing answers {method} {path}.")

    def _log_in(self, body: dict[str, Json]) -> Reply:
        if (body.get("username"), body.get("password")) != (USERNAME, PASSWORD):
            return refusal(HTTPStatus.UNAUTHORIZED, "The username or the password is wrong.")
        token = secrets.token_urlsafe(24)
        self._tokens.add(token)
        return Reply(HTTPStatus.OK, {"accessToken": token, "user": {"name": USERNAME, "role": "customer"}})

    def _create_order(self, body: dict[str, Json]) -> Reply:
        sku, quantity = str(body.get("sku")), body.get("quantity")
        if sku not in PRICES_IN_CENTS:
            return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, f"sku is one of {', '.join(PRICES_IN_CENTS)}.")
        if type(quantity) is not int or not 1 <= quantity <= MOST_OF_ONE_KIND:
            return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, f"quantity is from 1 to {MOST_OF_ONE_KIND}.")

        order_id = f"o-{next(self._numbers)}"
        self._orders[order_id] = {
            "id": order_id,
            "status": "open",
            "sku": sku,
            "quantity": quantity,
            "totalCents": PRICES_IN_CENTS[sku] * quantity,
        }
        return Reply(HTTPStatus.CREATED, self._orders[order_id])
