"""Bytes that are too large for the database, in a folder or an S3 bucket, and their thumbnails."""
