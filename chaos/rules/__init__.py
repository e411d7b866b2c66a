"""The checker's rules. Each feature's module has a `check` of the facts of a history."""
