"""A request."""

from sendoff.engine.sent import Sent
from sendoff.flows.doing import Doing
from sendoff.model.flows.steps import HttpStep


async def send(doing: Doing[HttpStep]) -> Sent:
    return await doing.pipeline.send(doing.request, doing.turn, is_ready=doing.is_ready)
