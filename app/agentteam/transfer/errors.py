from agentteam.errors import CommandError


class TransferError(CommandError):
    """A backup, restore or move was refused or failed. The text says what to do."""
