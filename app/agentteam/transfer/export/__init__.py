"""`agentteam export`: a workspace or a channel in Slack's layout."""
