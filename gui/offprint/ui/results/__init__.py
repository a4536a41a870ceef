"""The search box, and the table of what it finds."""
