# A model wrote these.
api_changes:
  openapi_diff:
    - is the new version of this spec backward compatible
    - find breaking changes between two swagger files
  get_spec_changes:
    - which of my requests are affected by the updated spec
    - what changed in the api since I last reviewed it
  openapi_lint:
    - is my openapi document valid
    - find mistakes in the swagger file
