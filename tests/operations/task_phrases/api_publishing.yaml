# A model wrote these.
api_publishing:
  list_api_tools:
    - which endpoints are published as tools
    - why is this operation not offered as a tool
    - show the catalogue of my api's tools
    - what is in the scope that the user published
    - which openapi operations can I call as tools of their own
