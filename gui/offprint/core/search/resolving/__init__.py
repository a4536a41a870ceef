"""Which record a reference or a citation key means, and whether that is sure."""
