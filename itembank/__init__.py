"""Write, review, calibrate and maintain the item banks behind adaptive tests."""
