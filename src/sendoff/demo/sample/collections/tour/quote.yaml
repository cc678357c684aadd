id: quote
name: Quote
order: a5
description: A tool of the MCP server that mcp.json names.
type: mcp
server: shop
tool: quote
arguments: { sku: A-1, quantity: 2 }
assertions:
  - { type: equals, path: $.structuredContent.totalCents, expected: 2500 }
