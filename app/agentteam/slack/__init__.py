"""Slack's message formats, turned into Markdown. No I/O."""
