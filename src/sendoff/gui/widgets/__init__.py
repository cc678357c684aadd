"""Widgets that know nothing of workspaces. None of them reads its text as markup."""
