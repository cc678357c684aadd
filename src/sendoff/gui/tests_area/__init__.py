"""The Tests area: the tree of test files, and the form of a suite."""
