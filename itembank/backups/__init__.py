"""Backing up, restoring, upgrading and checking a whole installation."""
