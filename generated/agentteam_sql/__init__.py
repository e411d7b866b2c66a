# Generated from sql/ and queries/ by `make generate`. Do not edit.
"""Typed accessors for every statement in `queries/`."""
