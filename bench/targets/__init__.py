"""The servers under load, each behind the interface in `bench.target`."""
