"""Holding a suggested change against the workspace before anyone sees it. No request reaches a real API.

A verifier sees only masked responses and plain variables, so its badge can tell nothing about a secret.
"""
