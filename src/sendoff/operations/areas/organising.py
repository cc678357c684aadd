"""Organising."""
