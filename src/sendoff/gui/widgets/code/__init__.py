"""The parts of the code editor."""
