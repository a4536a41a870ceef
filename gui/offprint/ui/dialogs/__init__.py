"""Windows that open on request. None of them blocks."""
