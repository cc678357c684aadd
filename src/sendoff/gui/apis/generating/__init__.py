"""Generating tests, flows, chains and datasets for an API."""
