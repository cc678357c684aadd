"""Test files and flows as data: their keys, the order of their steps, edits to them, and their results."""
