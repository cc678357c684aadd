"""Arazzo 1.0 workflows as flows, and flows as Arazzo."""
