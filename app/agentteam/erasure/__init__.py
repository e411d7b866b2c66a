"""Deleting a user, a channel or a workspace for good, in the background."""
