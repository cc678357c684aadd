"""The variables that a template or a script names, from its text alone."""
