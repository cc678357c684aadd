"""An OpenAPI document that answers. It knows nothing of sockets, faults or scenarios."""
