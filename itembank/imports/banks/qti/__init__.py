"""QTI 1.2, and QTI 2 and 3, which differ from each other mostly in spelling."""
