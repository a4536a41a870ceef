"""The library's files: sources, stores, the index, and what writes them."""
