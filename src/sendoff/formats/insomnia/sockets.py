"""An Insomnia WebSocket or Socket.IO request. Insomnia sends a payload only when asked, so each is saved."""

from collections.abc import Callable

from sendoff.formats.insomnia import schema
from sendoff.model import exact_json
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound

KINDS = ("websocket_request", "socketio_request")
PAYLOAD_KINDS = ("websocket_payload", "socketio_payload")

Fill = Callable[[str], str]


def blank_connection(source: schema.Resource, payloads: list[schema.Resource], fill: Fill) -> Connection:
    """With only what an HTTP request lacks. v4 has payloads as resources of their own, and v5 as the body."""
    if source.kind == "websocket_request":
        texts = [(it.name, it.value) for it in payloads] + [("", source.body.text or source.body.value)]
        messages = [Outbound.typed(fill(text)).replace(name=name) for name, text in texts if text]
        return Connection(mode="websocket", saved_messages=tuple(messages))

    emitted: list[schema.Emitted] = [*payloads, source.body]
    return Connection(
        mode="socketio",
        path=fill(source.setting_path),
        subscribe=tuple(it.event_name for it in source.event_listeners if it.event_name),
        saved_messages=tuple(
            _event(it, fill) for it in emitted if it.event_name or any(a.value for a in it.args)
        ),
    )


def _event(source: schema.Emitted, fill: Fill) -> Outbound:
    event = Outbound(event=fill(source.event_name), ack=source.ack or None)
    texts = [
        fill(it.value) if "json" in it.mode else exact_json.dumps(fill(it.value))
        for it in source.args
        if it.value
    ]
    if len(texts) == 1:
        return event.replace(json_data=texts[0])
    return event.replace(args=f"[{', '.join(texts)}]") if texts else event
