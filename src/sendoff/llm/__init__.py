"""Asking a language model: the one way there, past the network guard, redaction and the daily caps.

Only `clients`, `failures` and `dialects` import pydantic-ai, which is an extra and takes seconds to import.
"""
