"""What was sent before, by the app, the terminal and agents."""
