"""Give a running sandbox an order: its token on a line, then JSON each way. A browser cannot speak that."""

import asyncio
from contextlib import closing
from typing import TypeVar

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import NetworkError, UsageError
from sendoff.sandbox.control.directory import Listing
from sendoff.sandbox.control.orders import Order, Reply
from sendoff.sandbox.messages import encoded

M = TypeVar("M", bound=Model)

_PATIENCE_SECONDS = 30


async def ask(listing: Listing, order: Order, model: type[M]) -> M:
    message = encoded(f"{listing.token}\n{exact_json.dumps({'order': order.as_written()})}")
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            reader, writer = await asyncio.open_connection("127.0.0.1", listing.control_port)
            with closing(writer):
                writer.write(message)
                writer.write_eof()
                reply = Reply.model_validate(exact_json.loads(await reader.read()))
    except (OSError, ValueError):
        hint = "It may have stopped, or be suspended. See `sendoff sandbox status`."
        raise NetworkError(
            "sandbox_unreachable", f'The sandbox "{listing.name}" did not answer.', hint
        ) from None

    if problem := reply.problem:
        raise UsageError.of(problem)
    return model.model_validate(reply.result)
