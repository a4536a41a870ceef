"""Lists, tables and charts."""
