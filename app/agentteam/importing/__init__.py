"""`agentteam import slack`: from an export on disk to a new workspace."""
