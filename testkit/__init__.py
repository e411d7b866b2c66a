"""What the tests, the guardrails, the fault runs and the benchmarks share. Not in the wheel."""
