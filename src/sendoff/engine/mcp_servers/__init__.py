"""Keeping the servers of mcp.json: their variables, their credentials and trust. Nothing here connects."""
