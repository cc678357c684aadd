"""GraphQL in the request editor."""
