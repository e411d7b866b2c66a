"""Fuzzing of the parsers that this project wrote. docs/fuzzing.md says how to run it."""
