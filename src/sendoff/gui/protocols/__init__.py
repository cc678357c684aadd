"""The editors of each protocol. A new one is a `Face` subclass, and a line in `choices.py`."""
