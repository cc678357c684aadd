"""Make a saved gRPC call, or one by the tool."""

from typing import Any

from sendoff.model import exact_json
from tests.engine.sending import send_file
from tests.support.project import AGENT, Project

ORDERS = "protos/shop/v1/orders.proto"


async def call(
    project: Project, target: str, method: str, message: object = None, **keys: Any
) -> dict[str, Any]:
    """The exchange, with its parsed body as `json`."""
    exchange = await send_file(project, {"target": target, "method": method, "message": message, **keys})
    return exchange | {"json": exact_json.loads(exchange["body"] or "null")}


def by_tool(project: Project, caller: Any = AGENT, **arguments: object) -> Any:
    return project.call("grpc_call", caller, **arguments)
