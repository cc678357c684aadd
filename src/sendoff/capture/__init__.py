"""Other programs' traffic: the proxy that sees it, its rules, the store, and what is made from it.

mitmproxy runs in a child process and only carries bytes. Every decision, and all masking, is made here.
"""
