"""Many processes on one database: hints over NATS, and heartbeats that tell when one was missed."""
