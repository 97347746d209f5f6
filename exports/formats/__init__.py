"""One module for each format. Its `export` turns a `Snapshot` into an `Export`."""
