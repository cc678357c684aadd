"""The MCP area: the servers of mcp.json, and an inspector for each."""
