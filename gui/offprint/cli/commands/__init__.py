"""Each command: it asks the session, and prints."""
