"""Traces in the app: the spans of a send or a run, and their export."""
