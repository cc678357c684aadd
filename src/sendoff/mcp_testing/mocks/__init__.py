"""Mock MCP servers: their files, their answers, and recording one."""
