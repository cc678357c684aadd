"""Running test files and flows, and judging them before and after a run.

The engine sends one request. Here is decided which steps run, in what order, how often and with which values.
"""
