"""Everything on disk: a workspace's files, its local state, and the user's own folder.

Several processes share these at once, through a file lock, atomic replacement and SQLite's WAL mode.
"""
