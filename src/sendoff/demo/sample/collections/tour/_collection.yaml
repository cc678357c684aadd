id: tour
name: Tour
order: a1
docs: |
  Each request here shows one feature, and can be sent by itself. Beyond them:

  - **Tests** has a flow, one that runs for each row of a data file, and two evaluations.
  - **Runs** has a preset, and a load test.
  - **Monitors** has one that runs the flow every five minutes, once you turn it on.
  - **APIs** has the shop's OpenAPI document, from which tests can be generated.
  - **MCP servers** has the shop's server to call, and a mock to test.
