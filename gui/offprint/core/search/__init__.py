"""The query language, the index that answers it, and how the index is built."""
