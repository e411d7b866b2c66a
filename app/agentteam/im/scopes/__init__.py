"""Scopes: their rows, their logs and their members."""
