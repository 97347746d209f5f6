"""Calibration runs and other analyses of response batches."""
