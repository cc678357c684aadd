"""Stand-ins for an API: a mock of saved examples, and a sandbox that keeps state and breaks on demand."""
