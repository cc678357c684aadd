"""Pipeline files that run a workspace's tests in a CI system, and what such a run needs."""
