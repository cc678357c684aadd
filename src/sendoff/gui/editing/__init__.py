"""What every editor of a file shares: its draft, saving it, and following the file."""
