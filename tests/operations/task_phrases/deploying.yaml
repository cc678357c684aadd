# A model wrote these.
deploying:
  flow_expose: [publish my checkout flow as an mcp tool]
  list_flows: [which flows are exposed as tools]
  flow_webhook_set: [trigger this flow from an incoming webhook]
  ci_config: [make a github actions workflow for the tests, generate a jenkinsfile]
  flow_deploy_status: [where is this flow deployed]
