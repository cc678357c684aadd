"""One module for each API that providers speak. Each has `connect`, and is imported only if it is used.

A client is given its key and address, or it would take them from the environment. None retries for itself.
"""
