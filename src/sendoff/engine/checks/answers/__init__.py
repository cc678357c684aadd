"""Checks of what a model answered, whether Sendoff asked it or an API did. Each gives a score."""
