"""The MCP client: the SDK's transports and JSON-RPC dispatcher, with results left as the server gave them."""
