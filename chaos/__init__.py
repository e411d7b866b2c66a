"""Fault tests of whole deployments, on loopback. docs/faults.md describes them."""
