"""Stars, lists and saved searches."""
