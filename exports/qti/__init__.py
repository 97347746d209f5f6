"""What QTI 3.0 and QTI 2.1 packages have in common."""
