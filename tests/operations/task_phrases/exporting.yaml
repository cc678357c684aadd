# A model wrote these along with the tools.
exporting:
  export_collection:
    - export the Shop collection to Postman
    - give me this collection as Bruno files
    - publish the API docs as an HTML page
  collection_openapi: [generate an OpenAPI spec from my requests, derive a swagger document from the collection]
  export_har: [save the last run as a HAR file, I need an HTTP archive of those sends for a bug report]
  export_report: [write a JUnit report of the last run, give me that run as a Markdown report for the pull request]
