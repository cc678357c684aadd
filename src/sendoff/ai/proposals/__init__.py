"""Suggested changes: what each would do, keeping them for a day, and applying, trying and undoing them."""
