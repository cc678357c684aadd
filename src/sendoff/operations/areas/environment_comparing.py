"""Environment_comparing."""
