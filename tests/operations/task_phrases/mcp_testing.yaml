# A model wrote these.
mcp testing:
  mcp_auto_test:
    - find bugs in my mcp server automatically
    - did the tool schemas of the mcp server drift
  get_mcp_test_report: [what did the last mcp auto test find]
  save_mcp_finding: [keep that mcp finding as a regression test]
  mock_tools: [how do I serve the fake mcp server to an agent]
  save_mcp_mock: [design a toolset before its server exists]
  record_mcp_mock: [record a real mcp server so that I can work offline]
