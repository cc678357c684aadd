"""A Strawberry server on loopback, with both WebSocket subprotocols."""

import asyncio
import socket
import threading
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum

import strawberry
import uvicorn
from graphql import GraphQLError
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError


@dataclass
class Served:
    url: str = ""
    placed: list[str] = field(default_factory=list)
    greetings: list[object] = field(default_factory=list)
    server: uvicorn.Server | None = None

    async def drop_connections(self) -> None:
        await asyncio.sleep(0.05)
        for connection in list(self.server.server_state.connections):
            connection.transport.close()


@strawberry.enum
class Status(Enum):
    OPEN = "open"
    PAID = "paid"


@strawberry.type(description="Something that was bought.")
class Order:
    id: strawberry.ID
    status: Status
    note: str


def _schema(served: Served) -> strawberry.Schema:
    @strawberry.type
    class Query:
        @strawberry.field(description="One order, by its id.")
        def order(self, id: strawberry.ID) -> Order:  # noqa: A002
            return Order(id=id, status=Status.OPEN, note="")

        @strawberry.field
        def me(self, info: strawberry.Info) -> str:
            if header := info.context["request"].headers.get("authorization"):
                return header
            raise GraphQLError("Log in first", extensions={"code": "UNAUTHENTICATED"})

    @strawberry.type
    class Mutation:
        @strawberry.mutation
        def place(self, note: str, password: str | None = None) -> Order:
            served.placed.append(note)
            return Order(id=strawberry.ID("o-1"), status=Status.PAID, note=note)

    @strawberry.type
    class Subscription:
        @strawberry.subscription
        async def ticks(self, most: int = 1_000_000, then: str = "complete") -> AsyncGenerator[int, None]:
            for number in range(most):
                yield number
                await asyncio.sleep(0.005)
            if then == "fail":
                raise GraphQLError("The feed broke")
            if then == "vanish":
                await served.drop_connections()
            if then != "complete":
                await asyncio.Future()

    return strawberry.Schema(Query, Mutation, Subscription)


@contextmanager
def graphql_server() -> Iterator[Served]:
    served = Served()

    class Application(GraphQL):
        async def on_ws_connect(self, context):
            served.greetings.append(parameters := context.get("connection_params") or {})
            if parameters.get("token") == "wrong":
                raise ConnectionRejectionError({"message": "Bad token"})
            return await super().on_ws_connect(context)

    config = uvicorn.Config(
        Application(_schema(served)), log_level="critical", lifespan="off", ws="websockets-sansio"
    )
    served.server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        served.url = f"http://127.0.0.1:{listening.getsockname()[1]}/graphql"
        thread = threading.Thread(target=served.server.run, args=([listening],), daemon=True)
        thread.start()
        yield served
        served.server.should_exit = served.server.force_exit = True
        thread.join()
