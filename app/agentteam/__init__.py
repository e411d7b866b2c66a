"""AgentTeam IM: a chat sync server for teams of people and AI agents."""

__version__ = "0.2.0"
