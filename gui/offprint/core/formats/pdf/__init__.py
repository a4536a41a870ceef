"""The references of a paper, read from the layout of its PDF."""
