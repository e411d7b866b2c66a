"""Checks that tell a reviewer whether a change to the SQL is safe; see docs/guardrails.md."""
