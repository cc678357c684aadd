"""The editor of one request: its address, and a section for each of its parts."""
