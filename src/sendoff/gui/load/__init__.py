"""Load tests: setting one up, its live figures, and the earlier ones."""
