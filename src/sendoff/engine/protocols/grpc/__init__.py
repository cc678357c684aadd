"""gRPC, on grpcio. Only `speaker` and `listing` can be imported without the `grpc` extra."""

import os

# grpcio reads both as it loads. It would log to the terminal, and hold up or upset each fork for a child.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
