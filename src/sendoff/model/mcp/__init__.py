"""Other people's MCP servers: how mcp.json describes one, and what one offers."""
