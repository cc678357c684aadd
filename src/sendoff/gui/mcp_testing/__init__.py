"""The MCP area's auto test and mocks."""
