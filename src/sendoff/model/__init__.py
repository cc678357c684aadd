"""The shapes that every layer shares: documents, refs, results, events and errors. Nothing here does I/O."""
