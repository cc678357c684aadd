"""Assist: drafts, explanations and fixes, with a model or without one.

`diagnosis` needs no model. `tasks` say what a model is asked and what is made of its answer. Whatever would
change a file passes `verifying`, and then waits in `proposals` for consent. Only `llm` talks to a model.
"""
