"""The sections that try an API out: Fuzz and Access."""
