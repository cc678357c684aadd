"""Environments, and what is kept for each: secrets, current values and cookies."""
