"""Drift: learning what upstreams answer, and noticing when that changes or fails.

It only reads traffic that was recorded elsewhere, and sends nothing.
"""
