"""What came back from a send, whether it arrived just now or is read from history."""
