"""The demo bank: model-written items and simulated answers, brought in by the usual imports."""
