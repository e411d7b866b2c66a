"""Turns `queries/*.sql` into the typed accessors in `generated/`, by way of sqlc."""
