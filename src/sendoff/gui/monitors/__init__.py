"""Monitors in the app: keeping their schedule, listing them, and charting one."""
