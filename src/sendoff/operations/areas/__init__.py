"""The operations, a module for each area. Each is a few lines that call the engine."""
