"""The rules of the protocol. Each action owns its transaction; nothing here knows HTTP."""
