"""Evaluations in the window: their section of the Tests area, their form, and their results."""
