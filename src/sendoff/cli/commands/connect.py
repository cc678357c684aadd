"""`sendoff connect`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli.call_choices import Choices, address_or_saved, arguments_from, calling

if TYPE_CHECKING:
    from sendoff.operations.areas.realtime import Exchanged

_MODES = ("websocket", "socketio", "mqtt", "kafka", "sse")


@click.command()
@click.argument("first", metavar="URL | [COLLECTION] CONNECTION")
@click.argument("second", metavar="", required=False)
@click.option("--mode", type=click.Choice(_MODES), help="By default it goes by the URL.")
@click.option("-s", "--send", metavar="TEXT", multiple=True, help="Send this text or JSON on connecting.")
@click.option(
    "--message", "messages", metavar="JSON", multiple=True, help='One in full, as {"base64": …, "key": …}.'
)
@click.option("--saved", "saved_messages", metavar="NAME", multiple=True, help="Send this saved message.")
@click.option("--subscribe", metavar="NAME", multiple=True, help="A topic, or an event to keep.")
@click.option("-t", "--topic", help="MQTT, Kafka: where messages go.")
@click.option("--event", help="Socket.IO: the event to emit.")
@click.option("--wait", metavar="TIME", help="Stop this long after the last message sent: 500ms, 30s.")
@click.option("-n", "--count", type=click.IntRange(1), help="Stop once this many messages have come.")
@click.option("--subprotocol", "subprotocols", metavar="NAME", multiple=True, help="WebSocket: offer it.")
@click.option("--path", help="Socket.IO: by default /socket.io.")
@click.option("--namespace", help="Socket.IO: by default the URL's path.")
@click.option("--auth-payload", metavar="JSON", help="Socket.IO: the handshake's auth.")
@click.option("--ack", is_flag=True, default=None, help="Socket.IO: wait for each acknowledgement.")
@click.option("--client-id", help="MQTT, Kafka.")
@click.option("--qos", type=click.IntRange(0, 2), help="MQTT: for subscribing and for sending.")
@click.option("--mqtt-version", type=click.Choice(["3.1.1", "5"]), help="By default 3.1.1.")
@click.option("--from-beginning", is_flag=True, default=None, help="Kafka: read old records too.")
@click.option("--sasl", metavar="MECHANISM", help="Kafka: plain, scram-sha-256, scram-sha-512, oauthbearer.")
@click.option("-X", "--method", help="SSE: by default GET, or POST when there is a body.")
@click.option("-d", "--body", metavar="TEXT", help="SSE: the request's body.")
@click.option("--last-event-id", metavar="ID", help="SSE: resume after this event.")
@click.option("--reconnect", is_flag=True, help="SSE: connect again when the stream ends.")
@calling
def connect(first: str, second: str | None, messages: tuple[str, ...], **flags: Any) -> None:
    """Open a WebSocket, Socket.IO, MQTT, Kafka or SSE connection, and print messages as they come.

    Each line of stdin is sent as a message. It ends at Ctrl+C, --count or --wait, a second after the last
    line of stdin, or when the server closes it.

    \b
      sendoff connect wss://echo.example.com -s '{"op": "ping"}' -n 1
      sendoff connect mqtt://localhost --subscribe 'sensors/#'
      sendoff connect kafka://localhost -t orders < orders.jsonl
      sendoff connect Shop "Order feed" -e Staging
    """
    from sendoff.cli.terminal import finish
    from sendoff.cli.transcripts import Narrator, lines_of_input, show_message
    from sendoff.operations.areas.realtime import ConnectFromTerminal, connect_from_terminal

    choices = Choices.taken_from(flags)
    named = {"collection": first, "request": second} if second else address_or_saved(first)
    own = {name: list(it) or None if isinstance(it, tuple) else it for name, it in flags.items()}
    given = choices.given(**named, **own, messages=list(map(_message_in, messages)))
    arguments = arguments_from(ConnectFromTerminal, given).model_copy(
        update={"lines": lines_of_input, "is_typed": sys.stdin.isatty()}
    )

    terminal = choices.terminal(needs_workspace="request" in named)
    result = terminal.run(connect_from_terminal, arguments, Narrator(show_message, choices.as_json).hear)
    finish(result, _show_ending, as_json=choices.as_json, warnings=result.warnings)


def _message_in(text: str) -> object:
    from sendoff.model import exact_json

    try:
        return exact_json.loads(text)
    except ValueError as error:
        raise click.BadParameter(f"it is not JSON: {error}", param_hint="--message") from None


def _show_ending(result: "Exchanged") -> None:
    from sendoff.cli.display import remark, show_problem
    from sendoff.cli.exchanges import show_check

    if result.error:
        show_problem(result.error)
    elif result.status and not result.is_connected:
        remark(("Not connected: ", "bold red"), f"the server answered {result.status} {result.status_text}")
        remark((result.body or "").rstrip())
    for name, value in result.extracted.items():
        remark((f"{name} = {value}", "dim"))
    for check in result.checks:
        show_check(check)
