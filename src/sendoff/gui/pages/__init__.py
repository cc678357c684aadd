"""What a document tab can hold."""
