"""Stars, lists, notes and saved searches."""
