"""The MCP server: the operations' tools over stdio, in both protocol eras. It holds no domain logic."""
