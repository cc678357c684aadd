"""Fuzzing: Schemathesis makes up the cases, and the pipeline sends them."""
