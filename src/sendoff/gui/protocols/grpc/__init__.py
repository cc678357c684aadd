"""The editor of a gRPC call."""
