"""Deleting a scope's oldest messages for good: its floor, the rows under it, and retention."""
