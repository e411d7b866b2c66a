"""Benchmarks: `python -m bench --help`. All load goes to loopback."""
