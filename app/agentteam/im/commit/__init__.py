"""The one way that scopes change, and what a process remembers of them."""
