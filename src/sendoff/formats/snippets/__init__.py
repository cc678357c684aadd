"""One request as a command or a piece of code. Nothing here runs a snippet, or opens a file that it names."""
