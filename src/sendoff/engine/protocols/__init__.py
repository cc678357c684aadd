"""One package for each protocol. Any but HTTP is a `Speaker` subclass, and a line in `SPEAKERS`."""

SPEAKERS = {
    "graphql": "sendoff.engine.protocols.graphql.speaker:GraphqlSpeaker",
    "grpc": "sendoff.engine.protocols.grpc.speaker:GrpcSpeaker",
    "websocket": "sendoff.engine.protocols.realtime.speaker:RealtimeSpeaker",
    "mcp": "sendoff.engine.protocols.mcp.speaker:McpSpeaker",
    "llm": "sendoff.llm.speaker:PromptSpeaker",
}
