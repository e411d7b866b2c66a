"""Erasing a person: their account, and all that they wrote in any workspace.

The subject is a user, or a member who has none: one who was imported and has not claimed an
account, or who was removed before there was an audit log.
"""
