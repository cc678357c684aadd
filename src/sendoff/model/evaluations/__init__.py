"""Evaluations: their files, and what their runs come to."""
