"""What the user made: lists, notes, corrections, citation keys and follows, in one SQLite file."""
