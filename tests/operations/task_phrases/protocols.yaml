# A model wrote these.
protocols:
  save_call:
    - keep this grpc call in the collection
    - save a websocket connection for later
    - change the topic of a saved mqtt connection
    - store this graphql query as a saved item
    - add an mcp tool call to a collection
  graphql_operation:
    - what fields does this graphql api have
    - introspect the graphql schema
    - check my graphql query against the schema
  graphql_send:
    - run a graphql mutation
    - execute this graphql query
  graphql_subscribe:
    - listen to a graphql subscription for a few events
  grpc_call:
    - call a grpc method
    - list the services of a grpc server by reflection
    - what rpcs does this proto file define
