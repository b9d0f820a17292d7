"""Backups: the file, making one, making one every day, and restoring one."""

SUFFIX = ".ddbackup"
