"""Putting a flow to work: as a tool for agents, behind a webhook, or in a CI pipeline."""
