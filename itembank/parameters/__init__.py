"""Scales and the history of item parameters."""
