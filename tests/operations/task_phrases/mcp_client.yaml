# A model wrote these.
mcp client:
  list_mcp_servers: [which mcp servers does this project have, is the stdio server in mcp.json trusted]
  mcp_server_tools: [what tools does the github mcp server offer, show the prompts and resources of an mcp server]
  mcp_call_tool: [invoke the search tool on my mcp server, read a resource from an mcp server]
  mcp_tool_usage: [which mcp tools are called most often and how slow are they]
  import_mcp_tools: [turn the tools of an mcp server into a collection]
