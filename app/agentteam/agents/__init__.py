"""Agents, the machines that run them, and the delivery of messages that wake them."""
