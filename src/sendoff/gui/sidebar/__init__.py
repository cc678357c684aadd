"""The icon rail, and the panel that each of its areas shows."""
