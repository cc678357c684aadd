# A model wrote these.
generating:
  generate_tests: [scaffold a test for every operation in the spec, make negative cases from the openapi document]
  generate_flows: [build crud integration flows for each resource]
  plan_prerequisites: [what do i have to call before this endpoint]
  generate_dataset: [make fifty rows of fake data from a json schema]
