"""The small window of `offprint pick`."""
