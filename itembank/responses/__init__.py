"""Batches of answers, stored as Parquet and scored when read."""
