"""Work on the user's own bibliography."""
