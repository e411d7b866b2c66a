"""Messages: sending, history, edits, threads and reactions."""
