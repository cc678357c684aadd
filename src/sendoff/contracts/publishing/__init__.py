"""A provider's endpoints as tools for agents: which are offered, with what arguments, and calling one."""
