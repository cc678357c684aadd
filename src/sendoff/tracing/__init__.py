"""Traces: put together from history and runs, and sent to an OpenTelemetry collector."""
