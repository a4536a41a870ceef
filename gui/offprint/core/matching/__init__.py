"""Whether two descriptions are of the same work, and where they differ. None of it needs a library."""
