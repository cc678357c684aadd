"""Sendoff: an API client, a CI runner and an MCP server over one engine."""

__version__ = "0.1.0"
