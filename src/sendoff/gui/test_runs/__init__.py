"""Running test files, and what their runs show: by file and row, across environments, and over time."""
