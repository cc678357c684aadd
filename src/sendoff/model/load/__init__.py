"""Load tests: how much load, what it is aimed at, the rules that judge it, and its figures."""
