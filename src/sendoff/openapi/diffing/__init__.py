"""What changed between two documents, and whether it can break a client of the older."""
