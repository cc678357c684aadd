"""Environment_editing."""
