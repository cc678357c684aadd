"""The body of a response, in each of the ways that it can be shown."""
