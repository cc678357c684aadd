"""Asking a language model: the one way there, past the network guard, redaction and the daily caps.

Only `clients` and `wire` know pydantic-ai, which is an extra and takes seconds to import.
"""
