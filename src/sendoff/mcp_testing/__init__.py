"""Testing MCP servers and standing in for them. It knows tools and schemas, and sends by the pipeline."""
