"""Finding a running sandbox or mock from another process, and giving it orders."""
