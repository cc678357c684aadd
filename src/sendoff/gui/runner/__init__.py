"""Setting up a run, watching it, and looking back at earlier ones."""
