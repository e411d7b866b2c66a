"""Checks that keep messages free of any workspace-wide order."""
