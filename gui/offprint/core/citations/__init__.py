"""Records as citations, one module a format."""
