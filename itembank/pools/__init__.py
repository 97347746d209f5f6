"""Releases: frozen pools that exports are made from."""
