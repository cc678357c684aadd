"""Each type of step, as the palette offers it and as a card shows it."""

from dataclasses import dataclass

from sendoff.gui.look.tokens import Token
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import read_step
from sendoff.model.flows.steps import FlowStep


@dataclass(frozen=True)
class Block:
    title: str
    icon: str
    tone: Token
    purpose: str
    keys: dict[str, Json]
    """Those of a new one, which make it valid from the start."""

    def new_step(self) -> FlowStep:
        return read_step(self.keys)


_ADDRESS = "{{baseUrl}}/"

BLOCKS = {
    "http": Block("Request", "paper-plane-tilt", "accent", "Send a request", {"url": _ADDRESS}),
    "condition": Block(
        "Condition",
        "git-fork",
        "warning",
        "Choose a branch",
        {"type": "condition", "if": "status == 200"},
    ),
    "wait": Block(
        "Wait until",
        "hourglass",
        "accent",
        "Poll an address",
        {"type": "wait", "url": _ADDRESS, "until": {"if": "status == 200"}},
    ),
    "assert": Block(
        "Assert",
        "checks",
        "good",
        "Check a response",
        {"type": "assert", "assertions": [{"type": "status", "expected": 200}]},
    ),
    "set": Block("Set", "brackets-curly", "blue", "Set variables", {"type": "set", "set": {"name": "value"}}),
    "script": Block("Script", "code", "violet", "Run JavaScript", {"type": "script", "script": "return {};"}),
    "flow": Block(
        "Sub-flow", "tree-structure", "violet", "Run another file", {"type": "flow", "file": "other.yaml"}
    ),
    "delay": Block("Delay", "timer", "muted", "Pause for a time", {"type": "delay", "ms": 1000}),
    "log": Block("Log", "chat-text", "muted", "Add to the results", {"type": "log", "message": "Got here"}),
    "graphql": Block(
        "GraphQL",
        "share-network",
        "accent",
        "Send an operation",
        {"type": "graphql", "endpoint": f"{_ADDRESS}graphql"},
    ),
    "grpc": Block(
        "gRPC", "arrows-left-right", "accent", "Call a method", {"type": "grpc", "target": "localhost:50051"}
    ),
    "websocket": Block(
        "Connection",
        "broadcast",
        "accent",
        "Exchange messages",
        {"type": "websocket", "url": "ws://localhost:8080"},
    ),
    "mcp": Block("MCP", "robot", "accent", "Call a tool", {"type": "mcp", "server": "my-server"}),
    "llm": Block("Prompt", "sparkle", "accent", "Ask a model", {"type": "llm", "prompt": "Say hello."}),
}
