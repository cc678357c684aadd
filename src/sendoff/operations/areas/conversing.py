"""Speaking in a conversation that the window has open."""

from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation


class Say(Arguments):
    history_id: str
    message: dict[str, Json]
    """In its protocol's own keys, and with its variables as they were typed."""


class Said(Model):
    was_sent: bool
    """False if the conversation has ended, or takes no more messages."""


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"history_id": "h-0", "message": {"text": "ping"}})
async def say(context: Context, arguments: Say) -> Said:
    """Sends one more message over a connection that `send_draft` has opened, past the same guards."""
    conversation = context.session.conversations.get(arguments.history_id)
    if conversation is None or conversation.say is None:
        return Said(was_sent=False)
    await conversation.say(arguments.message)
    return Said(was_sent=True)
