"""The one send pipeline and the runner above it, with the variables, auth, checks and protocols they use."""
