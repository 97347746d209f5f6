"""Pools, the releases frozen from them, and booklets for pilots and fixed forms."""
