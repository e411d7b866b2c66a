"""Checks that run the real server on a real database."""
