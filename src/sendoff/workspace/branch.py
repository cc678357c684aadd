"""The git branch that a workspace is on."""

from pathlib import Path

_SHORT_HASH = 7


def current_branch(root: Path) -> str:
    """Its name, or the commit's short hash on a detached head. Empty outside a repository, or without git."""
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return ""
    try:
        import git  # it is slow to import, and raises where git is not installed
    except ImportError:
        return ""

    try:
        with git.Repo(root, search_parent_directories=True) as repository:
            head = repository.head
            if head.is_detached:
                return git.SymbolicReference.dereference_recursive(repository, head.path)[:_SHORT_HASH]
            return head.reference.name
    except (git.GitError, OSError, ValueError):
        return ""
