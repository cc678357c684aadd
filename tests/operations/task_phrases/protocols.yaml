# A model wrote these.
protocols:
  save_call:
    - keep this grpc call in the collection
    - save a websocket connection for later
    - change the topic of a saved mqtt connection
    - store this graphql query as a saved item
    - add an mcp tool call to a collection
