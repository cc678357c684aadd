"""A small shop API on loopback, and a sample workspace that uses it."""
