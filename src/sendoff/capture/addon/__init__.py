"""What runs inside mitmproxy, which loads `relay.py` as a script and finds the rest beside it.

mitmproxy may be on another Python, or frozen, so nothing here imports the rest of Sendoff.
"""
