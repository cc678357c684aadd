# A model wrote these.
apis:
  list_providers: [which openapi documents does the workspace have]
  list_endpoints: [find the route of the spec that deals with invoices]
  describe_endpoint: [what fields does the create user operation expect]
  openapi_outline: [give me an overview of this swagger file]
  bind_provider: [attach this spec to my existing collection]
  import_arazzo: [turn these arazzo workflows into tests]
  export_arazzo: [give me this flow in the arazzo standard]
  conformance: [do the real responses match the contract]
  api_coverage: [which endpoints have no test]
