"""Webhooks: URLs that post to a channel, and endpoints that stand in for a daemon."""
