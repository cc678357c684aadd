"""An OpenAPI document at work in a workspace: sending to its endpoints, and holding an API to it.

What needs only the document is in `openapi`.
"""
