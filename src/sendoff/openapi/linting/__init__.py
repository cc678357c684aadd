"""The mistakes in a document, each with its place in the text."""
