"""The page of a test file: its steps on a canvas, where they are joined, edited, run and debugged."""
