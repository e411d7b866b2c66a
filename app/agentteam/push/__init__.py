"""Web Push: tells people of mentions and DMs while none of their devices is active."""
