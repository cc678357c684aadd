"""The Traffic area."""
