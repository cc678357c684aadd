"""Assist in the window: a page for any task, and the proposals that come of them."""
