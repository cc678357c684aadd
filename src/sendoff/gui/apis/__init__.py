"""The APIs area: an OpenAPI document, and everything that is done with it."""
