"""The Collections area: the tree, and everything that rearranges it."""
