"""Turns a release into files: one module for each format."""
