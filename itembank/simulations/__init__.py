"""Simulating adaptive tests on the bank's items, and trying them out."""
