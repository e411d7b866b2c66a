"""Backup, restore and the move to another database, on `mysqldump` and `mysql`."""
