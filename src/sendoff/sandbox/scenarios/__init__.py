"""Scenarios: the built-in ones, the files, running one, and judging a journal by one."""
