"""Name the venues of a library, find their side events, and write their table."""
