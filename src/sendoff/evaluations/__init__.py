"""Evaluations: cases put to prompts, models or a saved request, scored, and compared from run to run.

It sends through the pipeline and scores with the engine's checks, and so never talks to a model itself.
"""
