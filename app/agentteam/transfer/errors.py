class TransferError(Exception):
    """A backup, restore or move was refused or failed. The text says what to do."""
