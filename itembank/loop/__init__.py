"""Work that spans subjects, such as a new batch starting a drift check."""
