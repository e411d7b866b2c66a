"""Member streams: extending them, reading them, and turning them into events."""
