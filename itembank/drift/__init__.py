"""The drift watch."""
