"""Users and their tokens. Checking a token is in `im/identity.py`."""
